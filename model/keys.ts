// Within a session's partition the sort keys run DEDUP#…, META, SUMMARY#…, TURN#….

import type { Key } from "./items.js";
import { sortableTime } from "./turn-id.js";

export const CUSTOMER_INDEX = "GSI1-customer-sessions";
export const HANDOFF_INDEX = "GSI2-handoffs";

export const SESSION_PREFIX = "SESSION#";
export const DEDUP_PREFIX = "DEDUP#";
export const META = "META";
export const SUMMARY_PREFIX = "SUMMARY#";
export const TURN_PREFIX = "TURN#";

/** Sorts after any digits that follow a prefix. */
export const END = "~";

export function partitionKey(sessionId: string): string {
  return `${SESSION_PREFIX}${sessionId}`;
}

export function metaKey(sessionId: string): Key {
  return { pk: partitionKey(sessionId), sk: META };
}

export function dedupKey(sessionId: string, generation: number, responseId: string): Key {
  return { pk: partitionKey(sessionId), sk: `${DEDUP_PREFIX}${sortableTime(generation)}#${responseId}` };
}

export function turnPrefix(generation: number): string {
  return `${TURN_PREFIX}${sortableTime(generation)}#`;
}

export function turnKey(sessionId: string, generation: number, turnId: string): Key {
  return { pk: partitionKey(sessionId), sk: `${turnPrefix(generation)}${turnId}` };
}

export function turnIdOf(turn: Key): string {
  return turn.sk.slice(turn.sk.lastIndexOf("#") + 1);
}

/** Flips each hex digit, which reverses the order of strings of one width. Its own inverse. */
function countingDown(digits: string): string {
  return digits
    .split("")
    .map((digit) => (digit === "-" ? digit : "fedcba9876543210".charAt("0123456789abcdef".indexOf(digit))))
    .join("");
}

export function summaryPrefix(generation: number): string {
  return `${SUMMARY_PREFIX}${countingDown(sortableTime(generation))}#`;
}

/** Counts down, so that the newest summary sits next to META and one query reads both. */
export function summaryKey(sessionId: string, generation: number, throughTurnId: string): Key {
  return { pk: partitionKey(sessionId), sk: `${summaryPrefix(generation)}${countingDown(throughTurnId)}` };
}

/** Of any item but META. */
export function generationOf(item: Key): number {
  const digits = item.sk.split("#")[1] ?? "";
  return +(item.sk.startsWith(SUMMARY_PREFIX) ? countingDown(digits) : digits);
}
