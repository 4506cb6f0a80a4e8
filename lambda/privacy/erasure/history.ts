import { RECORD_PREFIX, type ErasureRecord, type Subject } from "../../../model/erasure.js";
import { inBatches } from "../batches.js";
import { hashOf } from "../keyed-hash.js";
import { itemsUnder } from "./table.js";

/** The newest first. */
export async function latestErasures(subject: Subject, limit: number): Promise<ErasureRecord[]> {
  const records = itemsUnder<ErasureRecord>(await hashOf(subject), RECORD_PREFIX, limit);
  for await (const latest of inBatches(records, limit)) return latest;
  return [];
}

/** Whether the subject's erasure was requested at `time` or later, finished or not. One consistent query. */
export async function wasErasedSince(subject: Subject, time: number): Promise<boolean> {
  const [latest] = await latestErasures(subject, 1);
  return latest !== undefined && latest.requested_at >= time;
}
