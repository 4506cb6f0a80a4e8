// What each operation costs in DynamoDB's units, for a turn of a given size.

import { DEFAULT_MAX_TURNS } from "../../model/limits.js";
import { MAX_SUMMARY_BYTES, TURNS_PER_SUMMARY, UNSUMMARIZED_TURNS } from "../../model/summary.js";

export interface Units {
  readonly tableWrites: number;
  readonly indexWrites: number;
  readonly reads: number;
}

export interface Shape {
  readonly turnBytes: number;
  readonly pageContextBytes: number;
  /** Only a customer's session is in the index. */
  readonly signedIn: boolean;
}

export type Operation = "start" | "append" | "load" | "summary";

/** Keys, attribute names and bookkeeping, with UUIDs for ids. */
const OVERHEAD_BYTES = { meta: 420, turn: 200, summary: 330 };

/** A summariser lists the turns outside the summary, then reads those that it folds in. */
const SUMMARIZER_TURN_READS = [TURNS_PER_SUMMARY + UNSUMMARIZED_TURNS, TURNS_PER_SUMMARY];

const writeUnits = (bytes: number): number => Math.ceil(bytes / 1024);
const readUnits = (bytes: number): number => Math.ceil(bytes / 4096);

export function itemBytes(shape: Shape): Record<keyof typeof OVERHEAD_BYTES, number> {
  return {
    meta: OVERHEAD_BYTES.meta + shape.pageContextBytes,
    turn: OVERHEAD_BYTES.turn + shape.turnBytes,
    // A long session's summary fills its budget.
    summary: OVERHEAD_BYTES.summary + MAX_SUMMARY_BYTES,
  };
}

export function unitsOf(shape: Shape): Record<Operation, Units> {
  const { meta, turn, summary } = itemBytes(shape);
  const indexed = shape.signedIn ? 1 : 0;
  const summarizerTurnReads = SUMMARIZER_TURN_READS.reduce((sum, turns) => sum + readUnits(turns * turn), 0);
  return {
    start: { tableWrites: writeUnits(meta), indexWrites: indexed, reads: 1 },
    // The response id, the turn and META. The index entry moves, which is a delete and a put.
    append: {
      tableWrites: 1 + writeUnits(turn) + writeUnits(meta),
      indexWrites: 2 * indexed,
      reads: readUnits(meta),
    },
    // Consistent, as the load that follows an append is. An eventually consistent one costs half.
    load: {
      tableWrites: 0,
      indexWrites: 0,
      reads: readUnits(meta + summary) + readUnits(DEFAULT_MAX_TURNS * turn),
    },
    // META and the summaries are each read before the write and after it.
    summary: {
      tableWrites: writeUnits(summary),
      indexWrites: 0,
      reads: 2 * readUnits(meta) + readUnits(summary) + readUnits(2 * summary) + summarizerTurnReads,
    },
  };
}
