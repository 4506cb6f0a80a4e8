import type { MetaItem, SummaryItem, TurnItem } from "../../model/items.js";
import { END, summaryPrefix, turnIdOf } from "../../model/keys.js";
import { removalsOf } from "../../model/removals.js";
import { itemsIn, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { deleteItems, inBatches } from "../shared/batches.js";
import { updateIf } from "../shared/update.js";

const SUMMARIES_AT_ONCE = 25;

/** Deletes the summaries that cover a turn and were made before the session's removal of that `number`. Gives how many. */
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

/** A summariser that is under way sees the new count, and starts again. */
function countRemoval(meta: MetaItem): Promise<MetaItem | undefined> {
  return updateIf<MetaItem>(SESSIONS_TABLE, meta, {
    update: "ADD redactions :one",
    condition: "generation = :generation AND attribute_not_exists(erased_at)",
    values: { ":one": 1, ":generation": meta.generation },
  });
}

/** For a turn whose marks have changed. It keeps no number, since it may yet be quoted, and then redacted. */
export async function discardSummariesOver(meta: MetaItem, turn: TurnItem): Promise<void> {
  const counted = await countRemoval(meta);
  if (counted) await deleteSummariesOver(meta, turnIdOf(turn), removalsOf(counted));
}

/** Kept on the turn, so that a repeat spares the summaries that have been made since. */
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
