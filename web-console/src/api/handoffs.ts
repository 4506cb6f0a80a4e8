import type {
  Handoff,
  HandoffOutcome,
  HandoffPage,
  HandoffStatus,
  QueryClosedHandoffsArgs,
} from "../../../model/api.js";
import { MAX_PAGE_SIZE } from "../../../model/limits.js";
import { request } from "./amplify.js";
import { openFeed, type FeedListener } from "./feed.js";

/** Reads pages until there are no more, or it has `enough`. */
async function readPages(
  read: (nextToken: string | null) => Promise<HandoffPage>,
  enough: number,
): Promise<HandoffPage> {
  const items: Handoff[] = [];
  let nextToken: string | null = null;
  do {
    const page: HandoffPage = await read(nextToken);
    items.push(...page.items);
    nextToken = page.nextToken;
  } while (nextToken && items.length < enough);
  return { items, nextToken };
}

export function listHandoffs(
  status: Exclude<HandoffStatus, "CLOSED">,
  enough = Infinity,
): Promise<HandoffPage> {
  return readPages((nextToken) => request("handoffs", { status, limit: MAX_PAGE_SIZE, nextToken }), enough);
}

export function listClosed(filters: QueryClosedHandoffsArgs, enough = Infinity): Promise<HandoffPage> {
  return readPages(
    (nextToken) => request("closedHandoffs", { ...filters, limit: MAX_PAGE_SIZE, nextToken }),
    enough,
  );
}

export function claimHandoff(sessionId: string): Promise<Handoff> {
  return request("claimHandoff", { sessionId });
}

export function releaseHandoff({ sessionId, handoffId }: Handoff, outcome: HandoffOutcome): Promise<Handoff> {
  return request("releaseHandoff", { sessionId, handoffId: handoffId ?? "", outcome });
}

export function transferHandoff({ sessionId, handoffId }: Handoff, agentId: string): Promise<Handoff> {
  return request("transferHandoff", { sessionId, handoffId: handoffId ?? "", agentId });
}

export function watchHandoffs(listener: FeedListener<Handoff>): () => void {
  return openFeed("onHandoff", {}, listener);
}
