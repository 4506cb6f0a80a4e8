// Keeps a summary from outliving a redaction, a clear or an erasure that it raced.

import type { MetaItem, SummaryItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import { removalsOf } from "../../model/removals.js";
import { isLive, whyNotLive } from "../../model/session.js";
import { Refusal } from "../shared/refusal.js";
import { readMeta } from "../shared/sessions-table.js";
import { turnsBetween } from "../shared/turns.js";
import { deleteSummary, summariesOf, writeSummary } from "./store.js";

/** A redaction, a block, a rewind or a clear came between a run's reading and its writing. */
class RacedByRemoval extends Error {
  override readonly name = "RacedByRemoval";
}

const MAX_ATTEMPTS = 3;

export async function retryIfRaced<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof RacedByRemoval) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}

/**
 * Writes a summary, and deletes it again if turns have been removed or the session has ended since
 * `meta` was read. Gives the current META.
 */
export async function commit(meta: MetaItem, summary: SummaryItem): Promise<MetaItem> {
  await writeSummary(summary);
  const current = await readMeta(meta.session_id);
  const live = isLive(current, Date.now());
  if (live && current.generation === meta.generation && removalsOf(current) === removalsOf(meta))
    return current;

  await deleteSummary(summary);
  throw live ? new RacedByRemoval() : new Refusal(whyNotLive(current));
}

/** The first turn, up to `through`, whose redaction or block came after META had counted `removals`. */
export async function firstRedactedSince(
  meta: MetaItem,
  removals: number,
  through: string,
): Promise<string | undefined> {
  if (removals >= removalsOf(meta)) return undefined;
  for await (const turn of turnsBetween(meta, "", through)) {
    const isUnderWay = turn.redacted === true || turn.blocking === true;
    if ((turn.redaction ?? (isUnderWay ? Infinity : 0)) > removals) return turnIdOf(turn);
  }
  return undefined;
}

/**
 * The newest summary that is safe to build on. Deletes on the way any that covers a turn which has
 * since been redacted or blocked.
 */
export async function newestCleanSummary(meta: MetaItem): Promise<SummaryItem | undefined> {
  let redacted: { turnId: string; since: number } | undefined;
  for await (const summary of summariesOf(meta)) {
    const through = summary.through_turn_id;
    const removals = removalsOf(summary);
    // The turn is remembered, so that many summaries that cover it cost one search.
    if (!redacted || redacted.turnId > through || redacted.since < removals) {
      const turnId = await firstRedactedSince(meta, removals, through);
      if (turnId === undefined) return summary;
      redacted = { turnId, since: removals };
    }
    await deleteSummary(summary);
  }
  return undefined;
}
