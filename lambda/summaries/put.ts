import type { PutSummaryInput } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import type { MetaItem, SummaryItem } from "../../model/items.js";
import { END, summaryKey, summaryPrefix } from "../../model/keys.js";
import { removalsOf } from "../../model/removals.js";
import { isSummaryRewound } from "../../model/rewinds.js";
import { justBefore, sortableTime } from "../../model/turn-id.js";
import { unpackItem } from "../shared/gzip.js";
import { Refusal } from "../shared/refusal.js";
import { itemsIn, readLiveMeta } from "../shared/sessions-table.js";
import { turnsBetween } from "../shared/turns.js";
import { including, NO_COVERAGE } from "./coverage.js";
import { commit, firstRedactedSince, retryIfRaced } from "./races.js";
import { reconcile } from "./reconcile.js";
import { recordWindow } from "./steps.js";
import { type Coverage, summaryFrom } from "./store.js";

const NO_SUCH_TURN = invalidInput("throughTurnId", "must be the id of a turn in this session");
const REDACTED_MEANWHILE = invalidInput(
  "text",
  "covers a turn that was being redacted. Read the turns again, and summarise those",
);

/**
 * Counting starts from the nearest summary at or before `through`, so that the work does not grow
 * with the session.
 */
async function nearestCoverage(meta: MetaItem, through: string): Promise<Coverage> {
  const from = summaryKey(meta.session_id, meta.generation, through).sk;
  const range = { from, to: `${summaryPrefix(meta.generation)}${END}`, pageSize: 1 };
  for await (const summary of itemsIn<SummaryItem>(meta.session_id, range)) {
    if (!isSummaryRewound(meta, summary)) return summary;
  }
  return NO_COVERAGE;
}

async function coverageThrough(meta: MetaItem, through: string): Promise<Coverage> {
  const named = await turnsBetween(meta, justBefore(through), through).next();
  if (named.done) throw new Refusal(NO_SUCH_TURN);

  const { through_turn_id, turn_count, covered_bytes } = await nearestCoverage(meta, through);
  let coverage: Coverage = { through_turn_id, turn_count, covered_bytes };
  for await (const turn of turnsBetween(meta, through_turn_id, through)) {
    coverage = including(unpackItem(turn), coverage);
  }
  return coverage;
}

/** Stores a caller's summary. If the rolling summary is already past it, that is rewritten to build on it. */
export function putSummary(input: PutSummaryInput, readUntil: number): Promise<SummaryItem> {
  const { sessionId, text, throughTurnId } = input;
  let removalsAtStart: number | undefined;
  return retryIfRaced(async () => {
    const meta = await readLiveMeta(sessionId);
    const coverage = await coverageThrough(meta, throughTurnId);
    removalsAtStart ??= removalsOf(meta);
    // Excerpts could be made again without the redacted turn, but a caller's text cannot.
    if (await firstRedactedSince(meta, removalsAtStart, throughTurnId)) throw new Refusal(REDACTED_MEANWHILE);

    const basis = `${throughTurnId}#${sortableTime(Date.now())}`;
    const summary = summaryFrom(meta, { ...coverage, text, source: "caller", basis, shortfall: 0 });
    await commit(meta, summary);
    await recordWindow(meta, await reconcile(meta, throughTurnId, readUntil));
    return summary;
  });
}
