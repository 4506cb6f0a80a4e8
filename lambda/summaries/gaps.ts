// Finds the turns that landed behind a summary after it was written.

import type { MetaItem, SummaryItem } from "../../model/items.js";
import { removalsOf } from "../../model/removals.js";
import { summariesOf, turnIdsBetween } from "./store.js";

/** Concurrent appends land a few turns back. Anything older is rare enough to pay for a rebuild. */
const MAX_STEPS_BACK = 20;

/** META was read first, so each turn that it counts is in the table: a missing one is behind the summary. */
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

/** The nearest summary before `broken` that misses no turn, and that can stand in for it as a base. */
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
