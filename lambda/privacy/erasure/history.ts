import {
  CHECKPOINT_PREFIX,
  type ErasureCheckpoint,
  type ErasureRecord,
  RECORD_PREFIX,
  type Subject,
} from "../../../model/erasure.js";
import { inBatches } from "../../shared/batches.js";
import { hashOf } from "../keyed-hash.js";
import { itemsUnder } from "./table.js";

const MAX_SESSIONS_NAMED = 1000;

/** The newest first. */
export async function latestErasures(subject: Subject, limit: number): Promise<ErasureRecord[]> {
  const records = itemsUnder<ErasureRecord>(await hashOf(subject), RECORD_PREFIX, limit);
  for await (const latest of inBatches(records, limit)) return latest;
  return [];
}

/** When the subject's erasure was last requested, finished or not, or 0. One consistent query. */
export async function lastErasedAt(subject: Subject): Promise<number> {
  const [latest] = await latestErasures(subject, 1);
  return latest?.requested_at ?? 0;
}

/**
 * The sessions that any unfinished erasure of this subject has found. A retry alone would list
 * none, since the first request's tombstones took them out of the index.
 */
export async function sessionsFound(record: ErasureRecord): Promise<string[]> {
  const checkpoints = itemsUnder<ErasureCheckpoint>(record.pk, CHECKPOINT_PREFIX, MAX_SESSIONS_NAMED);
  for await (const first of inBatches(checkpoints, MAX_SESSIONS_NAMED)) {
    return [...new Set(first.map(({ session_id }) => session_id))];
  }
  return [];
}
