// A rewind takes effect in one write, of META. From then on readers skip the turns and summaries that it
// removed, and appends refuse them, however long their deletion takes.

import type { Failure } from "./errors.js";
import type { MetaItem, RewindRecord, SummaryItem, TurnItem } from "./items.js";
import { turnIdOf } from "./keys.js";
import { removalsOf } from "./removals.js";
import { hasReplyPrefix } from "./reply-to.js";
import { sortsAfter, timeOf } from "./turn-id.js";

export const MAX_REWINDS_KEPT = 8;

export const REWOUND: Failure = {
  type: "InvalidInput",
  reason: "REWOUND",
  message: "A rewind has removed this responseId, or the message that the turn answers.",
};

function rewindsOver(meta: MetaItem, turnId: string): RewindRecord[] {
  return [...(meta.rewinds ?? [])].filter((rewind) => !sortsAfter(rewind.from_turn_id, turnId));
}

export function isTurnRewound(meta: MetaItem, turn: TurnItem): boolean {
  return rewindsOver(meta, turnIdOf(turn)).some((rewind) => rewind.serial > (turn.after_rewind ?? 0));
}

/** The session's `removalsOf` just after the rewind last removed anything. */
export function lastSerialOf(rewind: RewindRecord): number {
  return rewind.moved_serial ?? rewind.serial;
}

export function isSummaryRewound(meta: MetaItem, summary: SummaryItem): boolean {
  const written = removalsOf(summary);
  return rewindsOver(meta, summary.through_turn_id).some((rewind) => lastSerialOf(rewind) > written);
}

/** Whether a rewind has removed the part of the conversation at `time`. */
export function isTimeRewound(meta: MetaItem, time: number): boolean {
  return [...(meta.rewinds ?? [])].some((rewind) => time >= timeOf(rewind.from_turn_id) && time <= rewind.at);
}

/** Whether `responseId` is that of the turn that a rewind named, or of a reply to it. */
export function isOfExchange(rewind: RewindRecord, responseId: string): boolean {
  return responseId === rewind.response_id || hasReplyPrefix({ responseId }, rewind.reply_prefix);
}

/**
 * Whether a rewind since `begunAt` named this turn, or the message that it answers. The times that
 * a rewind removed are not enough: a client that never heard that its message was stored dates the
 * message earlier than the table does.
 */
export function isExchangeRewound(meta: MetaItem, responseId: string, begunAt: number): boolean {
  return [...(meta.rewinds ?? [])].some((rewind) => begunAt <= rewind.at && isOfExchange(rewind, responseId));
}

/**
 * The rewind that named this message while the message was still in the write-behind queue. See
 * `awaits_turn`.
 */
export function rewindAwaiting(meta: MetaItem, responseId: string, date: number): RewindRecord | undefined {
  return [...(meta.rewinds ?? [])].find(
    (rewind) => !!rewind.awaits_turn && rewind.response_id === responseId && date <= rewind.at,
  );
}
