import type {
  Context,
  ReplyInput,
  Session,
  Turn,
  TurnEvent,
  TurnPage,
  TurnSearch,
} from "../../../model/api.js";
import { MAX_PAGE_SIZE } from "../../../model/limits.js";
import { request } from "./amplify.js";
import { openFeed, type FeedListener } from "./feed.js";

export type Overview = Pick<Context, "session" | "summary">;

/** The reads of one session. */
export interface SessionSource {
  overview(): Promise<Overview>;
  /** Newest first. */
  page(nextToken: string | null): Promise<TurnPage>;
  /** The answers that had a thumbs-down when a rewind removed them. */
  replaced(): Promise<readonly Turn[]>;
  watch(listener: FeedListener<TurnEvent>): () => void;
}

const PAGE_SIZE = 50;
/** Room for a few dozen matches beside their neighbours, which are not shown. */
const SEARCH_TOKENS = 3000;

export function sessionSource(sessionId: string): SessionSource {
  const read = { sessionId, consistent: true };
  return {
    overview: () => request("context", { ...read, maxTurns: 1 }),
    page: (nextToken) => request("turns", { ...read, newestFirst: true, limit: PAGE_SIZE, nextToken }),
    replaced: () => request("replacedAnswers", { sessionId }),
    watch: (listener) => openFeed("onTurn", { sessionId }, listener),
  };
}

export function readSession(sessionId: string): Promise<Session> {
  return request("session", { sessionId });
}

/** The whole conversation, oldest first. */
export async function allTurns(sessionId: string, signal: AbortSignal): Promise<Turn[]> {
  const turns: Turn[] = [];
  let nextToken: string | null = null;
  do {
    signal.throwIfAborted();
    const page: TurnPage = await request("turns", {
      sessionId,
      consistent: true,
      limit: MAX_PAGE_SIZE,
      nextToken,
    });
    turns.push(...page.items);
    nextToken = page.nextToken;
  } while (nextToken);
  return turns;
}

export function searchTurns(sessionId: string, query: string): Promise<TurnSearch> {
  return request("searchTurns", { sessionId, query, maxTokens: SEARCH_TOKENS });
}

export function reply(input: ReplyInput): Promise<TurnEvent> {
  return request("reply", { input });
}
