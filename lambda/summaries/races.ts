// Keeps a summary from outliving a redaction, a clear or an erasure that it raced.

import type { MetaItem, SummaryItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import { isLive, whyNotLive } from "../../model/session.js";
import { Refusal } from "../shared/refusal.js";
import { readMeta } from "../shared/sessions-table.js";
import { deleteSummary, summariesOf, turnsBetween, writeSummary } from "./store.js";

/** A redaction or a clear came between a run's reading and its writing. */
export class Overtaken extends Error {
  override readonly name = "Overtaken";
}

const MAX_ATTEMPTS = 3;

export async function retryIfOvertaken<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Overtaken) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}

/** Writes a summary, and takes it back unless the session is still as `meta` found it. Gives META as it is now. */
export async function commit(meta: MetaItem, summary: SummaryItem): Promise<MetaItem> {
  await writeSummary(summary);
  const current = await readMeta(meta.session_id);
  const live = isLive(current, Date.now());
  if (live && current.generation === meta.generation && current.redactions === meta.redactions)
    return current;

  await deleteSummary(summary);
  throw live ? new Overtaken() : new Refusal(whyNotLive(current));
}

async function redactedTurnIds(meta: MetaItem, through: string): Promise<string[]> {
  const ids = [];
  for await (const turn of turnsBetween(meta, "", through)) if (turn.redacted) ids.push(turnIdOf(turn));
  return ids;
}

/**
 * The newest summary that is safe to build on. One written before the last redaction may be about to be
 * deleted, so it counts only if none of its turns has been redacted since.
 */
export async function newestCleanSummary(meta: MetaItem): Promise<SummaryItem | undefined> {
  let redacted: string[] | undefined;
  for await (const summary of summariesOf(meta)) {
    if (summary.redactions >= (meta.redactions ?? 0)) return summary;
    redacted ??= await redactedTurnIds(meta, summary.through_turn_id);
    if (redacted.filter((id) => id <= summary.through_turn_id).length <= summary.redacted_turns)
      return summary;
    await deleteSummary(summary);
  }
  return undefined;
}
