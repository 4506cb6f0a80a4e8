import type { Handoff, HandoffOutcome, HandoffPage } from "../../../model/api.js";
import { MAX_PAGE_SIZE } from "../../../model/limits.js";
import { HANDOFF, pageOf } from "../../../model/selections.js";
import { request } from "./amplify.js";
import { operation } from "./documents.js";
import { openFeed, type FeedListener } from "./feed.js";

const LIST = operation(
  "query",
  "handoffs",
  { status: "HandoffStatus", limit: "Int", nextToken: "String" },
  pageOf(HANDOFF),
);
const CLAIM = operation("mutation", "claimHandoff", { sessionId: "ID!" }, HANDOFF);
const RELEASE = operation(
  "mutation",
  "releaseHandoff",
  { sessionId: "ID!", handoffId: "ID!", outcome: "HandoffOutcome!" },
  HANDOFF,
);
const ON_HANDOFF = operation("subscription", "onHandoff", { sessionId: "ID" }, HANDOFF);

/** Reads pages until there are no more, or it has `enough`. */
export async function listHandoffs(status: "WAITING" | "CLAIMED", enough = Infinity): Promise<HandoffPage> {
  const items: Handoff[] = [];
  let nextToken: string | null = null;
  do {
    const page: HandoffPage = await request(LIST, { status, limit: MAX_PAGE_SIZE, nextToken });
    items.push(...page.items);
    nextToken = page.nextToken;
  } while (nextToken && items.length < enough);
  return { items, nextToken };
}

export function claimHandoff(sessionId: string): Promise<Handoff> {
  return request(CLAIM, { sessionId });
}

export function releaseHandoff({ sessionId, handoffId }: Handoff, outcome: HandoffOutcome): Promise<Handoff> {
  return request(RELEASE, { sessionId, handoffId, outcome });
}

export function watchHandoffs(listener: FeedListener<Handoff>): () => void {
  return openFeed(ON_HANDOFF, {}, "userPool", listener);
}
