import type { MetaItem, SummaryItem, TurnItem } from "../../model/items.js";
import { END, summaryPrefix, turnIdOf } from "../../model/keys.js";
import { removalsOf } from "../../model/removals.js";
import { itemsIn, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { deleteItems, inBatches } from "../shared/batches.js";
import { updateIf } from "../shared/update.js";

const SUMMARIES_AT_ONCE = 25;

/**
 * Deletes the summaries that cover a turn and were written while the session's `removalsOf` was
 * below `number`. Gives how many.
 */
export async function deleteSummariesOver(meta: MetaItem, turnId: string, number: number): Promise<number> {
  const prefix = summaryPrefix(meta.generation);
  const newestFirst = itemsIn<SummaryItem>(meta.session_id, {
    from: prefix,
    to: `${prefix}${END}`,
    pageSize: SUMMARIES_AT_ONCE,
  });
  let deleted = 0;
  for await (const summaries of inBatches(newestFirst, SUMMARIES_AT_ONCE)) {
    const covering = summaries.filter((summary) => summary.through_turn_id >= turnId);
    const tainted = covering.filter((summary) => removalsOf(summary) < number);
    await deleteItems(SESSIONS_TABLE, tainted);
    deleted += tainted.length;
    if (covering.length < summaries.length) break;
  }
  return deleted;
}

/**
 * Raises the session's `removalsOf`. A summary run that is under way sees the new count, and starts
 * again.
 */
function countRemoval(meta: MetaItem): Promise<MetaItem | undefined> {
  return updateIf<MetaItem>(SESSIONS_TABLE, meta, {
    update: "ADD redactions :one",
    condition: "generation = :generation AND attribute_not_exists(erased_at)",
    values: { ":one": 1, ":generation": meta.generation },
  });
}

/**
 * For a turn whose `superseded` or `withheld` has changed. Unlike `takeOutOfSummaries`, it writes
 * no `redaction` on the turn: a later summary may quote the turn, and a redaction must then delete
 * that one too.
 */
export async function discardSummariesOver(meta: MetaItem, turn: TurnItem): Promise<void> {
  const counted = await countRemoval(meta);
  if (counted) await deleteSummariesOver(meta, turnIdOf(turn), removalsOf(counted));
}

/**
 * Counts a removal and keeps the count on the turn, so that a repeat does not delete the summaries
 * that were written since.
 */
async function takeNumber(meta: MetaItem, turn: TurnItem): Promise<number | undefined> {
  const counted = await countRemoval(meta);
  if (!counted) return undefined;
  const numbered = await updateIf<TurnItem>(SESSIONS_TABLE, turn, {
    update: "SET redaction = :number REMOVE blocking",
    condition: "attribute_exists(pk)",
    values: { ":number": removalsOf(counted) },
  });
  return numbered?.redaction;
}

/**
 * For a turn that has just been redacted or blocked. Gives how many summaries it deleted, or nothing if
 * the turn is gone, as it is after a clear or an erasure. Safe to repeat.
 */
export async function takeOutOfSummaries(meta: MetaItem, turn: TurnItem): Promise<number | undefined> {
  const number = turn.redaction ?? (await takeNumber(meta, turn));
  return number === undefined ? undefined : deleteSummariesOver(meta, turnIdOf(turn), number);
}
