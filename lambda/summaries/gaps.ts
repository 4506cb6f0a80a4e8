// Finds turns that a summary missed: they were stored after it was written, but are dated before
// its last turn.

import type { MetaItem, SummaryItem } from "../../model/items.js";
import { removalsOf } from "../../model/removals.js";
import { summariesOf, turnIdsBetween } from "./store.js";

/** Concurrent appends land a few turns back. Anything older is rare enough to pay for a rebuild. */
const MAX_STEPS_BACK = 20;

/**
 * How many counted turns are neither in the summary nor after it. META was read first, so every
 * turn that it counts is in the table, and the summary must have missed these.
 */
export function turnsMissingFrom(summary: SummaryItem, meta: MetaItem, turnsAfter: number): number {
  return meta.turn_count - summary.turn_count - turnsAfter;
}

export function isWhole(
  summary: SummaryItem,
  meta: MetaItem,
  turnsAfter: number,
  lateTurnId?: string,
): boolean {
  const isLateBehind = lateTurnId !== undefined && lateTurnId < summary.through_turn_id;
  return !isLateBehind && turnsMissingFrom(summary, meta, turnsAfter) <= summary.shortfall;
}

/** The nearest summary before `broken` that misses no turn, and so can be built on in its place. */
export async function wholeSummaryBefore(
  broken: SummaryItem,
  meta: MetaItem,
  turnsAfterBroken: number,
  lateTurnId?: string,
): Promise<SummaryItem | undefined> {
  let later = broken;
  let turnsAfter = turnsAfterBroken;
  let steps = 0;
  for await (const summary of summariesOf(meta)) {
    if (summary.through_turn_id >= later.through_turn_id) continue;
    // Further back, a summary lacks the caller's text or may quote a redacted turn.
    if (summary.basis !== broken.basis || removalsOf(summary) < removalsOf(broken)) break;
    turnsAfter += (await turnIdsBetween(meta, summary.through_turn_id, later.through_turn_id)).length;
    if (isWhole(summary, meta, turnsAfter, lateTurnId)) return summary;
    if (++steps === MAX_STEPS_BACK) break;
    later = summary;
  }
  return undefined;
}
