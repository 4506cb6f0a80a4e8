// Keeps the turns that a guardrail stopped out of contexts and summaries. In a prompt they would
// set off the guardrail again for every later message.

import { notStoredYet } from "../../model/errors.js";
import type { MetaItem, TurnItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { Refusal } from "../shared/refusal.js";
import { metaOf, readLiveMeta, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { turnWithId, turnWithResponseId } from "../shared/turns.js";
import { noteEdit } from "../privacy/edits.js";
import { takeOutOfSummaries } from "../privacy/summaries.js";
import { enqueue, type TurnJob } from "../privacy/sweep-queue.js";
import { settleMs } from "../privacy/timing.js";
import { flagStop } from "../review/stops.js";
import { updateIf } from "../shared/update.js";

async function storedTurn(meta: MetaItem, responseId: string): Promise<TurnItem> {
  const turn = await turnWithResponseId(meta, responseId);
  if (!turn) throw new Refusal(notStoredYet("a turn to block"));
  return turn;
}

function mark(turn: TurnItem, isFirst: boolean): Promise<TurnItem | undefined> {
  return updateIf(SESSIONS_TABLE, turn, {
    update: `SET blocked = :true${isFirst && turn.redaction === undefined ? ", blocking = :true" : ""}`,
    condition: "attribute_exists(pk)",
    values: { ":true": true },
  });
}

/**
 * Safe to repeat. Summaries are deleted for the first turn only, since one that covers any of the
 * turns covers the first.
 */
export async function blockTurns(
  sessionId: string,
  responseIds: readonly string[],
): Promise<PrivacyActions["block"]["output"]> {
  const meta = await readLiveMeta(sessionId);
  const turns = await Promise.all(responseIds.map((responseId) => storedTurn(meta, responseId)));
  turns.sort((a, b) => (a.sk < b.sk ? -1 : 1));
  const [first] = await Promise.all(turns.map((turn, index) => mark(turn, index === 0)));
  if (!first) return { meta, summariesDeleted: 0 };

  await enqueue(
    { job: "block", sessionId, generation: meta.generation, turnId: turnIdOf(first) },
    settleMs(),
  );
  const summariesDeleted = (await takeOutOfSummaries(meta, first)) ?? 0;
  await noteEdit(meta, first);
  await flagStop(meta, first);
  return { meta, summariesDeleted };
}

/**
 * Deletes a summary that covers the blocked turn, in case a run wrote one and died before it could
 * check for removals.
 */
export async function sweepBlock(job: TurnJob): Promise<void> {
  const meta = await metaOf(job);
  const turn = meta && (await turnWithId(meta, job.turnId));
  if (!meta || !turn) return;
  await takeOutOfSummaries(meta, turn);
  await noteEdit(meta, turn);
}
