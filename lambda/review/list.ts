// The index says only which sessions to look at. Each row is read from the session itself, as it is now.

import { awaitsReview } from "../../model/flags.js";
import type { MetaItem, SessionsIndexEntry } from "../../model/items.js";
import { META, sessionIdOf } from "../../model/keys.js";
import type { PrivacyActions, SessionRow, SessionsRequest } from "../../model/lambda-calls.js";
import { isExpired, isLive } from "../../model/session.js";
import { readLiveMeta, readMeta } from "../shared/sessions-table.js";
import { entriesFor, tokenOf } from "./entries.js";
import { readFlags, reviewFlags } from "./flags.js";
import { briefOf, firstMessageOf } from "./previews.js";

/**
 * DynamoDB deletes expired sessions days late. A page ends early once it has read this many index
 * entries for each row that was asked for.
 */
const MAX_ENTRIES_PER_ROW = 50;

async function rowOf(meta: MetaItem): Promise<SessionRow> {
  const [flags, firstMessage] = await Promise.all([readFlags(meta), firstMessageOf(meta)]);
  return { ...briefOf(meta), flags, firstMessage };
}

/** Nothing if the index is behind: the session has been erased, cleared, reviewed or replaced since. */
async function rowAt(entry: SessionsIndexEntry): Promise<SessionRow | undefined> {
  const meta = await readMeta(sessionIdOf(entry));
  if (!isLive(meta, Date.now()) || meta.created_at !== entry.created_at) return undefined;
  const row = await rowOf(meta);
  return entry.sk === META || (row.flags?.sk === entry.sk && awaitsReview(row.flags)) ? row : undefined;
}

async function pageOf(request: SessionsRequest): Promise<{ live: SessionsIndexEntry[]; nextToken?: string }> {
  const live: SessionsIndexEntry[] = [];
  let last: SessionsIndexEntry | undefined;
  let seen = 0;
  for await (const entry of entriesFor(request)) {
    const isFull = live.length === request.limit || seen++ === request.limit * MAX_ENTRIES_PER_ROW;
    if (last && isFull) return { live, nextToken: tokenOf(last) };
    if (!isExpired(entry, Date.now())) live.push(entry);
    last = entry;
  }
  return { live };
}

export async function listSessions(request: SessionsRequest): Promise<PrivacyActions["sessions"]["output"]> {
  const { live, nextToken } = await pageOf(request);
  const rows = await Promise.all(live.map(rowAt));
  return { rows: rows.filter((row) => row !== undefined), nextToken };
}

export async function markReviewed(input: PrivacyActions["markReviewed"]["input"]): Promise<SessionRow> {
  const meta = await readLiveMeta(input.sessionId);
  await reviewFlags(meta, input.reviewer, input.through);
  return rowOf(meta);
}
