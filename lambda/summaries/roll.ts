import type { MetaItem, SummaryItem } from "../../model/items.js";
import { readLiveMeta } from "../shared/sessions-table.js";
import { fold } from "./fold.js";
import { isWhole, turnsMissingFrom, wholeSummaryBefore } from "./gaps.js";
import { commit, newestCleanSummary, retryIfRaced } from "./races.js";
import { reconcile } from "./reconcile.js";
import { type Advance, nextThrough, recordWindow, turnsAfter } from "./steps.js";
import { type Draft, summaryFrom } from "./store.js";

export interface Run {
  readonly advance: Advance;
  readonly lateTurnId?: string;
  readonly readUntil: number;
}

/** Extra time to fold in the few newest turns, once a rebuild has used up the run's time. */
const GRACE_MS = 3000;

/** The next summary, or none if `base` is up to date. */
async function draftNext(
  meta: MetaItem,
  base: SummaryItem | undefined,
  run: Run,
): Promise<Draft | undefined> {
  const covered = base?.through_turn_id ?? "";
  const uncovered = await turnsAfter(meta, covered);
  const through = nextThrough(meta, uncovered, run.advance) ?? covered;
  const plan = { base, through, readUntil: run.readUntil };
  if (!base) return through === "" ? undefined : fold(meta, plan);

  if (isWhole(base, meta, uncovered.length, run.lateTurnId)) {
    return through === covered ? undefined : fold(meta, plan);
  }

  const whole = await wholeSummaryBefore(base, meta, uncovered.length, run.lateTurnId);
  const rebuilt = await fold(meta, whole ? { ...plan, base: whole } : { ...plan, rebuild: true });
  if (rebuilt.through_turn_id < covered) {
    // Out of time. Doing without the late turn is better than a summary that never moves again.
    const rolled = await fold(meta, { ...plan, readUntil: Date.now() + GRACE_MS });
    return { ...rolled, shortfall: Math.max(0, turnsMissingFrom(base, meta, uncovered.length)) };
  }
  const found = rebuilt.turn_count + uncovered.filter(({ id }) => id > rebuilt.through_turn_id).length;
  return { ...rebuilt, shortfall: Math.max(0, meta.turn_count - found) };
}

async function rollOnce(sessionId: string, run: Run): Promise<SummaryItem | undefined> {
  const meta = await readLiveMeta(sessionId);
  const base = await newestCleanSummary(meta);
  if (!base && run.advance === "never") return undefined;
  const draft = await draftNext(meta, base, run);
  if (!draft) {
    await recordWindow(meta, base);
    return base;
  }

  const current = await commit(meta, summaryFrom(meta, draft));
  const newest = await reconcile(meta, base?.through_turn_id ?? "", run.readUntil);
  await recordWindow(meta, newest);
  // A turn that was stored during this run may be dated inside the new summary, which did not exist
  // when that turn's own run checked.
  const mustRecount = run.advance !== "never" && current.turn_count !== meta.turn_count;
  return mustRecount ? rollOnce(sessionId, { advance: "never", readUntil: run.readUntil }) : newest;
}

/** Brings a session's summary up to date, and gives it. Safe to repeat, and to run many times at once. */
export function roll(sessionId: string, run: Run): Promise<SummaryItem | undefined> {
  return retryIfRaced(() => rollOnce(sessionId, run));
}
