// How long a handoff has taken, and when it is overdue.

import type { HandoffOutcome } from "./api.js";
import type { HandoffEnd, HandoffState, MetaItem } from "./items.js";
import { PRESENCE_SECONDS } from "./presence.js";

/** Time for an orchestrator to hear that a handoff has closed, and to read the session while it is still there. */
export const RELAY_SECONDS = 120;

/** The first release kept only the latest claim's time. */
export function firstClaimOf(handoff: HandoffState): number | undefined {
  return handoff.first_claimed_at ?? handoff.claimed_at;
}

function secondsBetween(from: number | undefined, to: number | undefined): number | undefined {
  return from && to ? Math.max(0, Math.round((to - from) / 1000)) : undefined;
}

export function waitSecondsOf(handoff: HandoffState): number | undefined {
  return secondsBetween(handoff.requested_at, firstClaimOf(handoff) ?? handoff.closed_at);
}

export function handlingSecondsOf(handoff: HandoffState): number | undefined {
  return secondsBetween(firstClaimOf(handoff), handoff.closed_at);
}

export function waitingSince(handoff: HandoffState): number {
  return handoff.requeued_at ?? handoff.requested_at;
}

/** How long a claim's holder has neither claimed nor replied. */
export function idleMsOf(session: Pick<MetaItem, "replied_at">, handoff: HandoffState, now: number): number {
  return now - Math.max(handoff.claimed_at ?? 0, session.replied_at ?? 0);
}

/** What the schedule knows besides the session. */
export interface Watch {
  /** 0 is none. */
  readonly timeoutSeconds: number;
  /** Whether the claim's holder still sends heartbeats. */
  readonly isHolderPresent?: boolean;
}

/** How the schedule must release an open handoff now, if it must. */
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
