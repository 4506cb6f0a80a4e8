// A turn id is `<time>-<turn count>-<random tail>`, each of fixed width, so that ids sort as text.

import { digits } from "./digits.js";

export const TURN_ID_PATTERN = "[0-9]{13}-[0-9]{5}-[0-9a-f]{8}";

const TIME_WIDTH = 13;
const COUNT_WIDTH = 5;
const TAIL_WIDTH = 8;

function padded(value: number, width: number): string {
  return `0000000000000${digits(value)}`.slice(-width);
}

export function sortableTime(time: number): string {
  return padded(time, TIME_WIDTH);
}

export function makeTurnId(time: number, turnCount: number, uuid: string): string {
  return `${sortableTime(time)}-${padded(turnCount, COUNT_WIDTH)}-${uuid.slice(0, TAIL_WIDTH)}`;
}

export function timeOf(turnId: string): number {
  return +turnId.slice(0, TIME_WIDTH);
}

/** How many turns the session had when this one was sent. */
export function countOf(turnId: string): number {
  return +turnId.slice(TIME_WIDTH + 1, TIME_WIDTH + 1 + COUNT_WIDTH);
}

export function tailOf(turnId: string): string {
  return turnId.slice(-TAIL_WIDTH);
}

/** By `sort`, since AWS does not say that `>` orders strings in a resolver. */
export function sortsAfter(id: string, other: string): boolean {
  return id !== other && [id, other].sort()[1] === id;
}

// Both ends of a key range are inclusive in DynamoDB. These fall between an id and its neighbours.

export function justAfter(turnId: string): string {
  return `${turnId}~`;
}

export function justBefore(turnId: string): string {
  const previous = "/0123456789abcde".charAt("0123456789abcdef".indexOf(turnId.slice(-1)));
  return `${turnId.slice(0, -1)}${previous}~`;
}

/** A well-formed id that sorts before `turnId`, and after every turn with an earlier time or count. */
export function lowestLike(turnId: string): string {
  return `${turnId.slice(0, -TAIL_WIDTH)}${padded(0, TAIL_WIDTH)}`;
}

/** A well-formed id that sorts before every turn from `time` on. */
export function firstIdAt(time: number): string {
  return makeTurnId(time, 0, padded(0, TAIL_WIDTH));
}
