// How long a handoff has taken, and when it is overdue.

import type { HandoffOutcome } from "./api.js";
import type { HandoffEnd, HandoffState, MetaItem } from "./items.js";
import { PRESENCE_SECONDS } from "./presence.js";
import { isGiven } from "./values.js";

/** Time for an orchestrator to hear that a handoff has closed, and to read the session while it is still there. */
export const RELAY_SECONDS = 120;

/** Time with an agent before the current claim or wait began. Undefined if nobody held it then. */
function earlierHandledMsOf(handoff: HandoffState): number | undefined {
  // Release 1.1 noted only the first claim, and counted all that followed as handling.
  const firstClaim = handoff.first_claimed_at;
  if (isGiven(handoff.handled_ms) || !firstClaim) return handoff.handled_ms;
  return (handoff.claimed_at ?? handoff.requeued_at ?? firstClaim) - firstClaim;
}

/** A handoff's total time with agents, until `now`. Undefined if nobody has held it. */
export function handledMsOf(handoff: HandoffState, now: number): number | undefined {
  const earlier = earlierHandledMsOf(handoff);
  return handoff.claimed_at ? (earlier ?? 0) + Math.max(0, now - handoff.claimed_at) : earlier;
}

function toSeconds(ms: number | undefined): number | undefined {
  return isGiven(ms) ? Math.max(0, Math.round(ms / 1000)) : undefined;
}

/** A handoff's total time in the queue. Undefined while it is still waiting. */
export function waitSecondsOf(handoff: HandoffState): number | undefined {
  const end = handoff.claimed_at ?? handoff.closed_at;
  return end ? toSeconds(end - handoff.requested_at - (earlierHandledMsOf(handoff) ?? 0)) : undefined;
}

export function handlingSecondsOf(handoff: HandoffState): number | undefined {
  return handoff.closed_at ? toSeconds(handledMsOf(handoff, handoff.closed_at)) : undefined;
}

export function waitingSince(handoff: HandoffState): number {
  return handoff.requeued_at ?? handoff.requested_at;
}

/** How long a claim's holder has neither claimed nor replied. */
export function idleMsOf(session: Pick<MetaItem, "replied_at">, handoff: HandoffState, now: number): number {
  return now - Math.max(handoff.claimed_at ?? 0, session.replied_at ?? 0);
}

/**
 * What the one-minute schedule needs, besides the session, to tell whether a handoff is overdue.
 */
export interface Watch {
  /** How long a handoff may wait in the queue. 0 is no limit. */
  readonly timeoutSeconds: number;
  /** Whether the claim's holder still sends heartbeats. */
  readonly isHolderPresent?: boolean;
}

/**
 * The outcome with which the schedule must release an open handoff now. Undefined if the handoff is
 * not overdue.
 */
export function overdueAs(
  session: Pick<MetaItem, "ttl" | "replied_at">,
  handoff: HandoffState,
  watch: Watch,
  now: number,
): HandoffOutcome | undefined {
  if (now >= (session.ttl - RELAY_SECONDS) * 1000) return "EXPIRED";
  if (handoff.status === "CLAIMED") {
    const isGone = !watch.isHolderPresent && idleMsOf(session, handoff, now) >= PRESENCE_SECONDS * 1000;
    return isGone ? "REQUEUE" : undefined;
  }
  const timesOutAt = waitingSince(handoff) + watch.timeoutSeconds * 1000;
  return watch.timeoutSeconds > 0 && now >= timesOutAt ? "TIMED_OUT" : undefined;
}

/** The session's expiry once its handoff has become `next`. Undefined if the move leaves it as it is. */
export function ttlAfterMove(meta: MetaItem, next: HandoffState, now: number): number | undefined {
  const grace = meta.grace;
  if (!grace) return undefined;
  const afterRelay = Math.max(grace.usual_ttl, Math.ceil(now / 1000) + RELAY_SECONDS);
  // A handoff that opens after the usual expiry gets no grace.
  const whileOpen = now < grace.usual_ttl * 1000 ? grace.latest_ttl : meta.ttl;
  const ttl = next.status === "CLOSED" ? Math.min(meta.ttl, afterRelay) : whileOpen;
  return ttl === meta.ttl ? undefined : ttl;
}

/** How the handoffs before this one ended, and this one if it has. */
export function endsOf(handoff: HandoffState | undefined): HandoffEnd[] {
  const earlier = [...(handoff?.earlier ?? [])];
  if (!handoff?.outcome || !handoff.closed_at) return earlier;
  return earlier.concat([{ outcome: handoff.outcome, at: handoff.closed_at }]);
}
