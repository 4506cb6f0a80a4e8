// Lists closed handoffs, newest first. The index trails an erasure, an expiry and a guest's sign-in,
// so each entry is judged by its session's META.

import { paginateQuery } from "@aws-sdk/lib-dynamodb";
import { closedRankPrefix, LAST_TIME } from "../../model/handoff-rank.js";
import { latestRecordOf } from "../../model/handoff-records.js";
import type { HandoffIndexEntry, HandoffRecord, MetaItem } from "../../model/items.js";
import { END, HANDOFF_INDEX, META } from "../../model/keys.js";
import type { ClosedPage, ClosedQuery } from "../../model/lambda-calls.js";
import { isExpired, isLeftOver, isLive } from "../../model/session.js";
import { dynamodb, readItem, readLiveMeta, readMeta, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { recordsOf } from "./records.js";

/** Expired sessions stay in the index for days, so a page reads past this many entries at most. */
const MAX_ENTRIES_READ = 2000;

interface Ranks {
  readonly from: string;
  readonly to: string;
}

function ranksOf({ since = 0, until = LAST_TIME, nextToken = "" }: ClosedQuery): Ranks {
  const after = (time: number): string => closedRankPrefix(Math.min(Math.max(time, 0), LAST_TIME)) + END;
  return { from: nextToken > after(until) ? `${nextToken} ` : after(until), to: after(since) };
}

function entryOf(meta: MetaItem, { handoff, handoff_rank }: HandoffRecord): HandoffIndexEntry {
  return { session_id: meta.session_id, customer_id: meta.customer_id, ttl: meta.ttl, handoff, handoff_rank };
}

/**
 * The entry to show, or undefined if its session is gone. If release 1.1 closed the handoff, the
 * indexed item is META itself, not a record.
 */
async function judged(indexed: HandoffRecord): Promise<HandoffIndexEntry | undefined> {
  if (isExpired(indexed, Date.now())) return undefined;
  const meta = await readMeta(indexed.session_id);
  if (!isLive(meta, Date.now())) return undefined;
  if (indexed.sk !== META) return isLeftOver(indexed, meta) ? undefined : entryOf(meta, indexed);
  const latest = latestRecordOf(meta);
  if (latest?.handoff.id !== indexed.handoff.id) return undefined;
  return entryOf(meta, (await readItem<HandoffRecord>({ pk: latest.pk, sk: latest.sk })) ?? latest);
}

async function fromIndex({ from, to }: Ranks, limit: number): Promise<ClosedPage> {
  const pages = paginateQuery(
    { client: dynamodb, pageSize: limit + 1 },
    {
      TableName: SESSIONS_TABLE,
      IndexName: HANDOFF_INDEX,
      KeyConditionExpression: "handoff_queue = :closed AND handoff_rank BETWEEN :from AND :to",
      ExpressionAttributeValues: { ":closed": "CLOSED", ":from": from, ":to": to },
    },
  );
  // Keyed by rank, to drop duplicates: rating a handoff that release 1.1 closed writes a record,
  // while its META stays in the index.
  const found = new Map<string, HandoffIndexEntry>();
  let read = 0;
  for await (const page of pages) {
    const indexed = page.Items as HandoffRecord[];
    for (const entry of await Promise.all(indexed.map(judged)))
      if (entry) found.set(entry.handoff_rank, entry);
    if (found.size > limit) break;
    read += indexed.length;
    if (read >= MAX_ENTRIES_READ && page.LastEvaluatedKey)
      return { entries: [...found.values()], nextToken: page.LastEvaluatedKey.handoff_rank as string };
  }
  return pageOf([...found.values()], limit);
}

async function ofSession(sessionId: string, { from, to }: Ranks, limit: number): Promise<ClosedPage> {
  const meta = await readLiveMeta(sessionId);
  const found: HandoffIndexEntry[] = [];
  for await (const record of recordsOf(meta))
    if (record.handoff_rank >= from && record.handoff_rank <= to) found.push(entryOf(meta, record));
  found.sort((a, b) => (a.handoff_rank < b.handoff_rank ? -1 : 1));
  return pageOf(found, limit);
}

function pageOf(found: HandoffIndexEntry[], limit: number): ClosedPage {
  const entries = found.slice(0, limit);
  return { entries, nextToken: found.length > limit ? entries.at(-1)?.handoff_rank : undefined };
}

export async function listClosed(query: ClosedQuery): Promise<ClosedPage> {
  const ranks = ranksOf(query);
  if (query.sessionId) return ofSession(query.sessionId, ranks, query.limit);
  return ranks.from > ranks.to ? { entries: [] } : fromIndex(ranks, query.limit);
}
