// One pass of an erasure. The request's own call makes the first, and the sweeper makes the rest.

import {
  CHECKPOINT_PREFIX,
  checkpointPrefix,
  type ErasureCheckpoint,
  type ErasureRecord,
  type Subject,
} from "../../../model/erasure.js";
import { deleteItems, inBatches } from "../../shared/batches.js";
import { finishedInTime, settleMs } from "../timing.js";
import { markSessions, SESSIONS_AT_ONCE } from "./find.js";
import { advance } from "./session.js";
import { change, ERASURES_TABLE, itemsUnder, reread } from "./table.js";

const CHECKPOINTS_AT_ONCE = 100;

export interface Outcome {
  readonly record: ErasureRecord;
  /** When another pass is worth making, unless the record is COMPLETE. */
  readonly nextPassAt: number;
}

/**
 * The checkpoints of every erasure request for this subject. No request may complete while
 * another's sessions still hold data.
 */
function subjectsCheckpoints(record: ErasureRecord): AsyncGenerator<ErasureCheckpoint> {
  return itemsUnder(record.pk, CHECKPOINT_PREFIX);
}

async function eraseSessions(record: ErasureRecord, subject: Subject, deadline: AbortSignal): Promise<void> {
  await markSessions(record, subject, deadline);
  for await (const checkpoints of inBatches(subjectsCheckpoints(record), SESSIONS_AT_ONCE)) {
    await Promise.all(checkpoints.map((checkpoint) => advance(checkpoint, deadline)));
  }
}

interface Tally {
  sessions: number;
  items: number;
  lastMark: number;
  verified: boolean;
}

/** The counts are summed afresh and never added to, so a repeated pass cannot inflate them. */
async function tallyCheckpoints(record: ErasureRecord): Promise<Tally> {
  const tally = { sessions: 0, items: 0, lastMark: record.requested_at, verified: true };
  for await (const checkpoint of subjectsCheckpoints(record)) {
    tally.lastMark = Math.max(tally.lastMark, checkpoint.marked_at ?? 0);
    tally.verified &&= checkpoint.verified === true;
    if (!checkpoint.sk.startsWith(checkpointPrefix(record))) continue;
    if (checkpoint.created_at !== undefined) tally.sessions += 1;
    tally.items += checkpoint.item_count;
  }
  return tally;
}

async function eraseAndTally(
  record: ErasureRecord,
  subject: Subject,
  deadline: AbortSignal,
): Promise<Outcome> {
  const startedAt = Date.now();
  const finished = await finishedInTime(eraseSessions(record, subject, deadline), deadline);
  const tally = await tallyCheckpoints(record);
  // A session that this pass found was marked after `startedAt`. So `startedAt >= settledAt` also
  // means that the pass found no new session.
  const settledAt = tally.lastMark + settleMs();
  const progress = await change(
    record,
    {
      status: finished ? "VERIFYING" : "ERASING",
      sessions_erased: tally.sessions,
      items_erased: tally.items,
      verified: finished && tally.verified && startedAt >= settledAt ? true : undefined,
    },
    { text: "attribute_not_exists(verified)" },
  );
  return { record: progress ?? (await reread(record)) ?? record, nextPassAt: finished ? settledAt : 0 };
}

async function dropCheckpoints(record: ErasureRecord, deadline: AbortSignal): Promise<void> {
  for await (const checkpoints of inBatches(
    itemsUnder(record.pk, checkpointPrefix(record)),
    CHECKPOINTS_AT_ONCE,
  )) {
    await deleteItems(ERASURES_TABLE, checkpoints);
    deadline.throwIfAborted();
  }
}

async function complete(record: ErasureRecord, deadline: AbortSignal): Promise<Outcome> {
  if (!(await finishedInTime(dropCheckpoints(record, deadline), deadline))) return { record, nextPassAt: 0 };
  const completed = await change(
    record,
    { status: "COMPLETE", completed_at: Date.now() },
    { text: "attribute_not_exists(completed_at)" },
  );
  return { record: completed ?? (await reread(record)) ?? record, nextPassAt: 0 };
}

export async function makePass(
  record: ErasureRecord,
  subject: Subject,
  deadline: AbortSignal,
): Promise<Outcome> {
  if (record.verified) return complete(record, deadline);
  const outcome = await eraseAndTally(record, subject, deadline);
  return outcome.record.verified ? complete(outcome.record, deadline) : outcome;
}
