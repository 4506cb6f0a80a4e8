import { latestRecordOf } from "../../model/handoff-records.js";
import type { HandoffRecord, MetaItem } from "../../model/items.js";
import { END, handoffPrefix } from "../../model/keys.js";
import { itemsIn } from "../shared/sessions-table.js";

/** Oldest first. */
export function storedRecordsOf(sessionId: string, startedAt: number): AsyncGenerator<HandoffRecord> {
  const prefix = handoffPrefix(startedAt);
  return itemsIn(sessionId, { from: prefix, to: `${prefix}${END}` });
}

/**
 * Every closed handoff of a session, in key order. Includes META's own, even if its record is not
 * stored yet.
 */
export async function* recordsOf(meta: MetaItem): AsyncGenerator<HandoffRecord> {
  let unstored = latestRecordOf(meta);
  for await (const record of storedRecordsOf(meta.session_id, meta.created_at)) {
    if (unstored && record.sk > unstored.sk) yield unstored;
    if (unstored && record.sk >= unstored.sk) unstored = undefined;
    yield record;
  }
  if (unstored) yield unstored;
}
