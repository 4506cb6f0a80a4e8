// What each operation costs in DynamoDB's units, for a turn of a given size.

import { MAX_SUMMARY_BYTES } from "../../model/summary.js";
import { cycleOf, mean, type Windowed } from "./window.js";

export interface Units {
  readonly tableWrites: number;
  /** To the customer index. */
  readonly indexWrites: number;
  /** To the sessions index. */
  readonly listWrites: number;
  readonly reads: number;
}

export interface Shape extends Windowed {
  readonly pageContextBytes: number;
  /** Only a customer's session is in the customer index. */
  readonly signedIn: boolean;
}

export type Operation = "start" | "append" | "load" | "summary";

/** Keys, attribute names and bookkeeping, with UUIDs for ids. */
const OVERHEAD_BYTES = { meta: 428, turn: 200, summary: 330, responseId: 160 };
/** What a reply holds beyond that: the ids of its message, answer and trace, and its usage. */
const REPLY_BYTES = 200;
/** The high mark, and the counts of what lies outside the summary. */
const STABLE_META_BYTES = 80;
const PURGE_PAGE_ITEMS = 250;
/** An assumption, with a short reason. */
const HANDOFF_ENTRY_BYTES = 500;

const writeUnits = (bytes: number): number => Math.ceil(bytes / 1024);
const readUnits = (bytes: number): number => Math.ceil(bytes / 4096);
/** Every other turn is a reply. */
const turnWriteUnits = (bytes: number): number => mean([writeUnits(bytes), writeUnits(bytes + REPLY_BYTES)]);

export function itemBytes(shape: Shape): Record<keyof typeof OVERHEAD_BYTES, number> {
  return {
    meta: OVERHEAD_BYTES.meta + shape.pageContextBytes + (shape.window === "stable" ? STABLE_META_BYTES : 0),
    turn: OVERHEAD_BYTES.turn + shape.turnBytes,
    // A long session's summary fills its budget.
    summary: OVERHEAD_BYTES.summary + MAX_SUMMARY_BYTES,
    responseId: OVERHEAD_BYTES.responseId,
  };
}

export function unitsOf(shape: Shape): Record<Operation, Units> {
  const { meta, turn, summary } = itemBytes(shape);
  const indexed = shape.signedIn ? 1 : 0;
  const { loads, unsummarized, folded } = cycleOf(shape);
  // A summariser lists the turns outside the summary, then reads those that it folds in.
  const summarizerTurnReads = readUnits(unsummarized * turn) + readUnits(folded * turn);
  // A step then counts the turns that it has left, and notes them in META.
  const step =
    shape.window === "stable"
      ? { reads: readUnits((unsummarized - folded) * turn), writes: writeUnits(meta) }
      : { reads: 0, writes: 0 };
  return {
    start: { tableWrites: writeUnits(meta), indexWrites: indexed, listWrites: 1, reads: 1 },
    // The response id, the turn and META. The index entry moves, which is a delete and a put.
    append: {
      tableWrites: 1 + turnWriteUnits(turn) + writeUnits(meta),
      indexWrites: 2 * indexed,
      listWrites: 0,
      reads: readUnits(meta),
    },
    // Consistent, as the load that follows an append is. An eventually consistent one costs half.
    load: {
      tableWrites: 0,
      indexWrites: 0,
      listWrites: 0,
      reads: readUnits(meta + summary) + mean(loads.map((turns) => readUnits(turns * turn))),
    },
    // META and the summaries are each read before the write and after it.
    summary: {
      tableWrites: writeUnits(summary) + step.writes,
      indexWrites: 0,
      listWrites: 0,
      reads:
        2 * readUnits(meta) + readUnits(summary) + readUnits(2 * summary) + summarizerTurnReads + step.reads,
    },
  };
}

/**
 * The purge of a session that had so many turns and summaries, once TTL has removed its META. This is the
 * most that it costs: TTL takes items in no order, and those that it took first were free.
 */
export function purgeUnits(shape: Shape, turns: number, summaries: number): Units {
  const { turn, summary, responseId } = itemBytes(shape);
  const bytes = turns * (turn + responseId) + summaries * summary;
  const pages = Math.ceil((2 * turns + summaries) / PURGE_PAGE_ITEMS);
  return {
    tableWrites: turns * (turnWriteUnits(turn) + writeUnits(responseId)) + summaries * writeUnits(summary),
    indexWrites: 0,
    listWrites: 0,
    // Its query is billed on whole items, and it reads META after each page.
    reads: readUnits(bytes) + pages,
  };
}

/** One run of the schedule that closes overdue handoffs: three eventually consistent queries of their index. */
export function scheduleReads(openHandoffs: number): number {
  return (2 + Math.max(1, readUnits(openHandoffs * HANDOFF_ENTRY_BYTES))) / 2;
}
