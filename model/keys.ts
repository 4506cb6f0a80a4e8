import { charactersOf } from "./characters.js";
import type { HandoffState, ItemKind, ItemsByKind, Key, MetaItem } from "./items.js";
import { sortableTime } from "./turn-id.js";

export const CUSTOMER_INDEX = "GSI1-customer-sessions";
export const HANDOFF_INDEX = "GSI2-handoffs";
export const SESSIONS_INDEX = "GSI3-sessions";

export const SESSION_PREFIX = "SESSION#";
export const META = "META";

/**
 * How each kind's sort key starts, in key order. Nothing may sort between META and the summaries,
 * because a context reads those two with one query of limit 2. In every key but META's a generation
 * comes next, which the purge relies on.
 */
export const KEY_PREFIXES: Readonly<Record<ItemKind, string>> = {
  note: "AGENT_NOTE#",
  dedup: "DEDUP#",
  flags: "FLAGS#",
  handoff: "HANDOFF#",
  replaced: "KEPT#",
  meta: META,
  summary: "SUMMARY#",
  turn: "TURN#",
};

export function isOfKind<Kind extends ItemKind>(item: Key, kind: Kind): item is ItemsByKind[Kind] {
  return item.sk.startsWith(KEY_PREFIXES[kind]);
}

/** Sorts after any digits that follow a prefix. */
export const END = "~";

export function partitionKey(sessionId: string): string {
  return `${SESSION_PREFIX}${sessionId}`;
}

export function sessionIdOf(item: Pick<Key, "pk">): string {
  return item.pk.slice(SESSION_PREFIX.length);
}

export function metaKey(sessionId: string): Key {
  return { pk: partitionKey(sessionId), sk: META };
}

export function dedupKey(sessionId: string, generation: number, responseId: string): Key {
  return {
    pk: partitionKey(sessionId),
    sk: `${KEY_PREFIXES.dedup}${sortableTime(generation)}#${responseId}`,
  };
}

export function notePrefix(generation: number): string {
  return `${KEY_PREFIXES.note}${sortableTime(generation)}#`;
}

/**
 * The `id#` keeps every note's key below `END`, even if the caller's id starts with a character
 * that sorts after it.
 */
export function noteKey(sessionId: string, generation: number, noteId: string): Key {
  return { pk: partitionKey(sessionId), sk: `${notePrefix(generation)}id#${noteId}` };
}

export function flagsKey(sessionId: string, generation: number): Key {
  return { pk: partitionKey(sessionId), sk: `${KEY_PREFIXES.flags}${sortableTime(generation)}` };
}

/** Under the session's first generation, which is its start, so that a clear leaves the records where they are. */
export function handoffPrefix(startedAt: number): string {
  return `${KEY_PREFIXES.handoff}${sortableTime(startedAt)}#`;
}

export function handoffKey(
  session: Pick<MetaItem, "session_id" | "created_at">,
  handoff: Pick<HandoffState, "id" | "requested_at">,
): Key {
  return {
    pk: partitionKey(session.session_id),
    sk: `${handoffPrefix(session.created_at)}${sortableTime(handoff.requested_at)}#${handoff.id}`,
  };
}

export function replacedPrefix(generation: number): string {
  return `${KEY_PREFIXES.replaced}${sortableTime(generation)}#`;
}

export function replacedKey(sessionId: string, generation: number, turnId: string): Key {
  return { pk: partitionKey(sessionId), sk: `${replacedPrefix(generation)}${turnId}` };
}

export function turnPrefix(generation: number): string {
  return `${KEY_PREFIXES.turn}${sortableTime(generation)}#`;
}

export function turnKey(sessionId: string, generation: number, turnId: string): Key {
  return { pk: partitionKey(sessionId), sk: `${turnPrefix(generation)}${turnId}` };
}

export function turnIdOf(turn: Key): string {
  return turn.sk.slice(turn.sk.lastIndexOf("#") + 1);
}

/** Flips each hex digit, which reverses the order of strings of one width. Its own inverse. */
function countingDown(digits: string): string {
  return charactersOf(digits)
    .map((digit) => (digit === "-" ? digit : "fedcba9876543210".charAt("0123456789abcdef".indexOf(digit))))
    .join("");
}

export function summaryPrefix(generation: number): string {
  return `${KEY_PREFIXES.summary}${countingDown(sortableTime(generation))}#`;
}

/** Counts down, so that the newest summary sits next to META and one query reads both. */
export function summaryKey(sessionId: string, generation: number, throughTurnId: string): Key {
  return { pk: partitionKey(sessionId), sk: `${summaryPrefix(generation)}${countingDown(throughTurnId)}` };
}

/** The generation in an item's sort key. META's key has none. */
export function generationOf(item: Key): number {
  const digits = item.sk.split("#")[1] ?? "";
  return +(isOfKind(item, "summary") ? countingDown(digits) : digits);
}
