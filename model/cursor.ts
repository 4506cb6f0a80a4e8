// The cursor of `updates`. A position alone would miss a late turn, which lands behind it. So a cursor also holds
// a count, and each turn that META has counted since must turn up, after the position or by looking back.

import { digits } from "./digits.js";
import type { MetaItem } from "./items.js";
import { countOf, lowestLike, sortsAfter, tailOf, TURN_ID_PATTERN } from "./turn-id.js";

export interface Cursor {
  /** When the session started, or was last cleared or rewound. Each of those counts its turns afresh. */
  readonly epoch: number;
  /** Of the turns that META had counted at this count, the follower has every one up to `turnId`. */
  readonly count: number;
  /** The last turn that was read, or "" for none. */
  readonly turnId: string;
  /** How many turns that were counted after `count` the pages so far have held. Zero once there is no more. */
  readonly found: number;
  /** META's `edits`. */
  readonly edits: number;
}

/** Where a call reads from. */
export interface Reading {
  readonly from: Cursor;
  /** Set if that is behind the follower, who must then forget the turns after this id. */
  readonly replacesAfter: string | undefined;
}

const POSITION = `[0-9]{1,13}_[0-9]{1,5}_(${TURN_ID_PATTERN})?`;
/** Version 1 ends at the position. */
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

/** A reading from the first turn meets every turn that has been counted so far. */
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

/** The turns that META has counted since a cursor's count. It lists the last few of them, by their ids' tails. */
interface Arrivals {
  readonly total: number;
  readonly tails: string[];
}

function arrivalsSince(from: Cursor, meta: MetaItem): Arrivals {
  const total = Math.max(0, meta.turn_count - from.count);
  return { total, tails: total > 0 ? [...meta.recent].slice(-total) : [] };
}

/** Which of `turnIds` are among them. One that META no longer lists is known by the count in its id. */
function arrivalsAmong(turnIds: string[], from: Cursor, meta: MetaItem): string[] {
  const tails = arrivalsSince(from, meta).tails;
  const firstListed = meta.turn_count - tails.length;
  return turnIds.filter(
    (id) => tails.indexOf(tailOf(id)) >= 0 || (countOf(id) >= from.count && countOf(id) < firstListed),
  );
}

/** A turn whose append died uncounted passes for an unlisted one, so those never make up for one that is listed. */
function countArrivals(turnIds: string[], from: Cursor, meta: MetaItem): number {
  const arrivals = arrivalsSince(from, meta);
  const among = arrivalsAmong(turnIds, from, meta);
  const listed = among.filter((id) => arrivals.tails.indexOf(tailOf(id)) >= 0).length;
  return listed + Math.min(among.length - listed, arrivals.total - arrivals.tails.length);
}

/**
 * The cursor after reading `turnIds`, or undefined if a late turn may lie behind it. `meta` was read before
 * the turns, and a turn is stored before it is counted, so every turn that it counts was there to be read.
 */
export function advance(from: Cursor, meta: MetaItem, turnIds: string[], more: boolean): Cursor | undefined {
  const turnId = turnIds[turnIds.length - 1] ?? from.turnId;
  const found = from.found + countArrivals(turnIds, from, meta);
  if (more) return { ...from, turnId, found };
  const isWhole = found >= arrivalsSince(from, meta).total;
  return isWhole ? { ...from, turnId, found: 0, count: meta.turn_count } : undefined;
}

/**
 * After `advance` has found turns missing from `ahead`: a reading from the earliest of them, if they are all in
 * `behind`, the ids up to the cursor's position, newest first.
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
