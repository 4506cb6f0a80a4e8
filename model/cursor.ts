// The cursor of `updates`, which a follower, such as a customer's browser, sends back to get what
// is new.
//
// A position alone is not enough. A turn that was queued in an outage keeps its own time, so it is
// stored behind turns that the follower has already read. So the cursor also holds META's turn
// count: if the count has risen by three and only two turns lie ahead, the resolver looks back for
// the third.

import { digits } from "./digits.js";
import type { MetaItem } from "./items.js";
import { countOf, lowestLike, sortsAfter, tailOf, TURN_ID_PATTERN } from "./turn-id.js";

export interface Cursor {
  /** When the session started, or was last cleared or rewound. Each of those counts its turns afresh. */
  readonly epoch: number;
  /** META's turn count when the follower was last known to have missed nothing. */
  readonly count: number;
  /** The last turn that was read, or "" for none. */
  readonly turnId: string;
  /**
   * While `more` is true: how many of the turns counted since `count` the earlier pages held.
   * Otherwise zero.
   */
  readonly found: number;
  /** META's `edits` at the last call. A higher one means that a stored turn has changed. */
  readonly edits: number;
}

/** Where a call reads from. */
export interface Reading {
  readonly from: Cursor;
  /**
   * Set if the call goes back over turns that the follower has. The follower must drop its turns
   * after this id.
   */
  readonly replacesAfter: string | undefined;
}

const POSITION = `[0-9]{1,13}_[0-9]{1,5}_(${TURN_ID_PATTERN})?`;
/** A version 1 cursor has no `found` and no `edits`. */
export const CURSOR_PATTERN = `v1_${POSITION}|v2_${POSITION}_[0-9]{1,5}_[0-9]{1,9}`;

const BEFORE_EVERY_ID = "0";

export function formatCursor(cursor: Cursor): string {
  const position = `${digits(cursor.epoch)}_${digits(cursor.count)}_${cursor.turnId}`;
  return `v2_${position}_${digits(cursor.found)}_${digits(cursor.edits)}`;
}

export function parseCursor(text: string): Cursor {
  const parts = text.split("_");
  return {
    epoch: +(parts[1] ?? "0"),
    count: +(parts[2] ?? "0"),
    turnId: parts[3] ?? "",
    found: +(parts[4] ?? "0"),
    edits: +(parts[5] ?? "0"),
  };
}

/**
 * A cursor before the first turn. Reading from there misses nothing, so it starts at META's current
 * count.
 */
function startOf(meta: MetaItem): Cursor {
  const epoch = meta.rewinds?.[0]?.at ?? meta.generation;
  return { epoch, count: meta.turn_count, turnId: "", found: 0, edits: meta.edits ?? 0 };
}

export function startOver(meta: MetaItem): Reading {
  return { from: startOf(meta), replacesAfter: BEFORE_EVERY_ID };
}

function backTo(cursor: Cursor, turnId: string): Reading {
  const before = lowestLike(turnId);
  return { from: { ...cursor, turnId: before, found: 0 }, replacesAfter: before };
}

/** META names only the turn that changed last, so a follower who has missed two edits starts over. */
export function readingAfter(after: Cursor | undefined, meta: MetaItem): Reading {
  const start = startOf(meta);
  if (!after) return { from: start, replacesAfter: undefined };
  const missedEdits = start.edits - after.edits;
  if (after.epoch !== start.epoch || (missedEdits !== 0 && missedEdits !== 1)) return startOver(meta);
  const from = { ...after, edits: start.edits };
  const edited = missedEdits === 1 ? meta.last_edited : undefined;
  return edited && !sortsAfter(edited, from.turnId)
    ? backTo(from, edited)
    : { from, replacesAfter: undefined };
}

/**
 * The turns that META has counted since a cursor was made: how many, and the id tails of those
 * still in `recent`.
 */
interface Arrivals {
  readonly total: number;
  readonly tails: string[];
}

function arrivalsSince(from: Cursor, meta: MetaItem): Arrivals {
  const total = Math.max(0, meta.turn_count - from.count);
  return { total, tails: total > 0 ? [...meta.recent].slice(-total) : [] };
}

/**
 * Which of `turnIds` were counted after the cursor was made. A recent one is known by its tail in
 * META's `recent`, and an older one by the turn count inside its id.
 */
function arrivalsAmong(turnIds: string[], from: Cursor, meta: MetaItem): string[] {
  const tails = arrivalsSince(from, meta).tails;
  const firstListed = meta.turn_count - tails.length;
  return turnIds.filter(
    (id) => tails.indexOf(tailOf(id)) >= 0 || (countOf(id) >= from.count && countOf(id) < firstListed),
  );
}

/**
 * How many of the arrivals are in `turnIds`. A turn that was stored but never counted, because its
 * append died, can look like an older arrival. So the older ones are capped, and cannot hide that a
 * recent one is missing.
 */
function countArrivals(turnIds: string[], from: Cursor, meta: MetaItem): number {
  const arrivals = arrivalsSince(from, meta);
  const among = arrivalsAmong(turnIds, from, meta);
  const listed = among.filter((id) => arrivals.tails.indexOf(tailOf(id)) >= 0).length;
  return listed + Math.min(among.length - listed, arrivals.total - arrivals.tails.length);
}

/**
 * The cursor after reading `turnIds`, or undefined if a counted turn is missing and may lie behind
 * the cursor. A turn is stored before it is counted, and `meta` was read first, so every counted
 * turn is in the table.
 */
export function advance(from: Cursor, meta: MetaItem, turnIds: string[], more: boolean): Cursor | undefined {
  const turnId = turnIds[turnIds.length - 1] ?? from.turnId;
  const found = from.found + countArrivals(turnIds, from, meta);
  if (more) return { ...from, turnId, found };
  const isWhole = found >= arrivalsSince(from, meta).total;
  return isWhole ? { ...from, turnId, found: 0, count: meta.turn_count } : undefined;
}

/**
 * Where to read again from, once `advance` has found turns missing: the earliest missing turn.
 * Undefined unless `behind` holds all of them. `ahead` are the ids read after the cursor, and
 * `behind` those up to it, newest first.
 */
export function stepBack(
  from: Cursor,
  meta: MetaItem,
  ahead: string[],
  behind: string[],
): Reading | undefined {
  const late = arrivalsAmong(behind, from, meta);
  const earliest = late[late.length - 1];
  const isWhole = countArrivals(late.concat(ahead), from, meta) >= arrivalsSince(from, meta).total;
  return earliest && isWhole ? backTo({ ...from, count: meta.turn_count }, earliest) : undefined;
}
