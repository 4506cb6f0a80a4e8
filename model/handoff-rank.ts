import { digits } from "./digits.js";
import type { HandoffState } from "./items.js";
import { MAX_PRIORITY } from "./limits.js";
import { sortableTime } from "./turn-id.js";

export const RANK_PATTERN = "[0-9]_[0-9]{13}_[0-9a-f-]{36}";

export const LAST_TIME = 9999999999999;

/** How the ranks of the handoffs that closed at `time` start. They count down, so the newest is first. */
export function closedRankPrefix(time: number): string {
  return `0_${sortableTime(LAST_TIME - time)}_`;
}

/**
 * A handoff's sort key in the index. Open ones sort by priority and then by age, and closed ones
 * newest first. The id makes a rank unique, so it also serves as a page token.
 */
export function rankOf(handoff: HandoffState): string {
  // Release 1.0 did not note when a handoff closed.
  const closedAt = handoff.closed_at ?? handoff.claimed_at ?? handoff.requested_at;
  if (handoff.status === "CLOSED") return `${closedRankPrefix(closedAt)}${handoff.id}`;
  return `${digits(MAX_PRIORITY - handoff.priority)}_${sortableTime(handoff.requested_at)}_${handoff.id}`;
}
