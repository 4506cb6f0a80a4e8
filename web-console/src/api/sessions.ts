import type { Context, TurnEvent, TurnPage } from "../../../model/api.js";
import { pageOf, SESSION, SUMMARY, TURN, TURN_EVENT } from "../../../model/selections.js";
import { request, type AuthMode } from "./amplify.js";
import { operation } from "./documents.js";
import { openFeed, type FeedListener } from "./feed.js";

export type Overview = Pick<Context, "session" | "summary">;

/** The reads of one session. */
export interface SessionSource {
  overview(): Promise<Overview>;
  /** Newest first. */
  page(nextToken: string | null): Promise<TurnPage>;
  watch(listener: FeedListener<TurnEvent>): () => void;
}

const PAGE_SIZE = 50;

const CONTEXT = operation(
  "query",
  "context",
  { sessionId: "ID!", maxTurns: "Int", consistent: "Boolean" },
  `{ session ${SESSION} summary ${SUMMARY} }`,
);
const TURNS = operation(
  "query",
  "turns",
  { sessionId: "ID!", newestFirst: "Boolean", consistent: "Boolean", limit: "Int", nextToken: "String" },
  pageOf(TURN),
);
const ON_TURN = operation("subscription", "onTurn", { sessionId: "ID!" }, TURN_EVENT);
const REPLY = operation("mutation", "reply", { input: "ReplyInput!" }, TURN_EVENT);

export function sessionSource(sessionId: string, authMode: AuthMode = "userPool"): SessionSource {
  const read = { sessionId, consistent: true };
  return {
    overview: () => request(CONTEXT, { ...read, maxTurns: 1 }, authMode),
    page: (nextToken) =>
      request(TURNS, { ...read, newestFirst: true, limit: PAGE_SIZE, nextToken }, authMode),
    watch: (listener) => openFeed(ON_TURN, { sessionId }, authMode, listener),
  };
}

export function reply(sessionId: string, responseId: string, content: string): Promise<TurnEvent> {
  return request(REPLY, { input: { sessionId, responseId, content } });
}
