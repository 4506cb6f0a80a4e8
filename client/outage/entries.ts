// What a cache holds for a session, and how two copies of it become one.

import { replyToOf } from "../../model/reply-to.js";
import { asQueued } from "../exchange/answer.js";
import { isNewsTo, isRemoved } from "../exchange/pending.js";
import type { ChatTurn, Known, SavedTurn } from "../exchange/types.js";
import { parseObject } from "../json.js";

export const ENTRY_VERSION = 2;

export interface Entry extends Known {
  readonly v: typeof ENTRY_VERSION;
  readonly customerId?: string;
  readonly writtenAt: number;
  readonly expiresAt: number;
}

/** Version 1 kept queued turns in the context, and its turns did not name their message. */
function fromVersion1({ context, ...entry }: Entry): Entry {
  const named = (turn: ChatTurn): ChatTurn => ({ ...turn, replyTo: replyToOf(turn) });
  const turns = context.turns.map(named);
  const stored = { turns: turns.filter(({ id }) => id), strayResults: context.strayResults?.map(named) };
  const saved = turns.filter(({ id }) => !id).map((turn) => asQueued({ ...turn, savedAt: entry.writtenAt }));
  return { ...entry, v: ENTRY_VERSION, context: { ...context, ...stored }, saved };
}

export function parseEntry(json: string | null | undefined): Entry | undefined {
  const entry = json ? parseObject(json) : undefined;
  if (!entry?.context) return undefined;
  if (entry.v === 1) return fromVersion1(entry as unknown as Entry);
  return entry.v === ENTRY_VERSION ? (entry as unknown as Entry) : undefined;
}

/** A context that began empty in an outage knows less than any that was loaded. */
function knowsMore(a: Entry, b: Entry): boolean {
  if (!a.context.session !== !b.context.session) return a.context.session !== null;
  return a.loadedAt >= b.loadedAt;
}

function keyOf({ responseId, answerId }: ChatTurn): string {
  return `${responseId} ${answerId ?? ""}`;
}

/** One copy of each turn: a stored one rather than a queued one, and otherwise the last that was saved. */
function distinct(turns: SavedTurn[]): SavedTurn[] {
  const worstFirst = turns.toSorted((a, b) => Number(!!a.id) - Number(!!b.id) || a.savedAt - b.savedAt);
  return [...new Map(worstFirst.map((turn) => [keyOf(turn), turn])).values()];
}

/** The newer of two loads, with the saved turns from either copy that it may lack. */
export function merged(one: Entry, another: Entry, ttlMs: number, now: number): Entry {
  const [base, other] = knowsMore(one, another) ? [one, another] : [another, one];
  const [session, otherSession] = [base.context.session, other.context.session];
  const replayed = new Set(base.context.turns.map(keyOf));
  const saved = distinct([...other.saved, ...base.saved].filter((turn) => !isRemoved(base.context, turn)))
    .filter((turn) => isNewsTo(base, turn) && turn.savedAt + ttlMs > now)
    .filter((turn) => turn.id ?? !replayed.has(keyOf(turn)));
  const isChangedSince = (otherSession?.updatedAt ?? "") > (session?.updatedAt ?? "");
  return {
    ...base,
    context: { ...base.context, session: isChangedSince ? otherSession : session },
    saved,
    writtenAt: Math.max(base.writtenAt, other.writtenAt),
    // A saved turn may have been erased since, so a newer load must not keep it in the cache for longer.
    expiresAt: Math.min(base.expiresAt, ...saved.map(({ savedAt }) => savedAt + ttlMs)),
  };
}
