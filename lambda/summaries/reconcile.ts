import type { MetaItem, SummaryItem } from "../../model/items.js";
import { removalsOf } from "../../model/removals.js";
import { fold } from "./fold.js";
import { commit } from "./races.js";
import { summariesOf, summaryFrom } from "./store.js";

/**
 * Gives the newest summary. If a caller's summary at or after `since` is not part of it, first
 * rewrites the newest to build on the caller's. Every writer calls this after its write, so of two
 * that race, at least one sees the other.
 */
export async function reconcile(
  meta: MetaItem,
  since: string,
  readUntil: number,
): Promise<SummaryItem | undefined> {
  let newest: SummaryItem | undefined;
  let base: SummaryItem | undefined;
  for await (const summary of summariesOf(meta, since)) {
    newest ??= summary;
    // A summary from before a redaction may be about to be deleted.
    const isClean = removalsOf(summary) >= removalsOf(meta);
    if (isClean && summary.basis > (base ?? newest).basis) base = summary;
  }
  if (!newest || !base) return newest;

  const summary = summaryFrom(meta, await fold(meta, { base, through: newest.through_turn_id, readUntil }));
  await commit(meta, summary);
  return summary.through_turn_id === newest.through_turn_id ? summary : newest;
}
