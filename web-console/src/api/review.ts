// The list of sessions and its flags, which only supervisors may call.

import type { ListedSession, Session } from "../../../model/api.js";
import { MAX_PAGE_SIZE } from "../../../model/limits.js";
import { request } from "./amplify.js";
import { firstItems, type Page } from "./pages.js";

export function listSessions(flagged: boolean, wanted: number): Promise<Page<ListedSession>> {
  return firstItems((nextToken) => request("sessions", { flagged, nextToken }), wanted);
}

/** The list is kept by start, so that finds a session's row. One from before 2.0 has a row only while it is flagged. */
export async function readListing({
  sessionId,
  createdAt: since,
}: Pick<Session, "sessionId" | "createdAt">): Promise<ListedSession | null> {
  const until = new Date(Date.parse(since) + 1).toISOString();
  for (const flagged of [true, false]) {
    const { items } = await request("sessions", { since, until, flagged, limit: MAX_PAGE_SIZE });
    const row = items.find((each) => each.sessionId === sessionId);
    if (row) return row;
  }
  return null;
}

/** A flag that came after those of `seen` stays open. With none, the session's start is before any. */
export function markReviewed({ sessionId, flags, createdAt }: ListedSession): Promise<ListedSession> {
  return request("markReviewed", { sessionId, flaggedAt: flags[0]?.flaggedAt ?? createdAt });
}
