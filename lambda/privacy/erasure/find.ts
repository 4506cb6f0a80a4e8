// Finds a subject's sessions, and "marks" each: gives it a checkpoint, and replaces its META with a
// tombstone. Marking is quick and stops all access, so it comes before any deleting.

import {
  checkpointPrefix,
  type ErasureCheckpoint,
  type ErasureRecord,
  type Subject,
} from "../../../model/erasure.js";
import { readMeta } from "../../shared/sessions-table.js";
import { inBatches } from "../../shared/batches.js";
import { belongsTo, indexedSessionIds } from "../customer-sessions.js";
import { mark, openCheckpoint } from "./session.js";
import { itemsUnder } from "./table.js";

export const SESSIONS_AT_ONCE = 10;

async function markCustomer(record: ErasureRecord, subject: Subject, deadline: AbortSignal): Promise<void> {
  for await (const sessionIds of inBatches(indexedSessionIds(subject.id), SESSIONS_AT_ONCE)) {
    deadline.throwIfAborted();
    await Promise.all(
      sessionIds.map(async (sessionId) => {
        const meta = await readMeta(sessionId);
        if (belongsTo(subject, meta)) await mark(await openCheckpoint(record, sessionId, meta.created_at));
      }),
    );
  }
}

async function markSession(record: ErasureRecord, subject: Subject): Promise<void> {
  const meta = await readMeta(subject.id);
  const createdAt = belongsTo(subject, meta) ? meta.created_at : undefined;
  // A pass that finds no session leaves a checkpoint with no start time in its key. One with a start
  // time sorts after it, so the last checkpoint says whether any pass has found a session.
  const last = await itemsUnder<ErasureCheckpoint>(record.pk, checkpointPrefix(record), 1).next();
  const hasFoundNone = last.done === true || last.value.created_at === undefined;
  // A turn that was in flight can start the session just after the request, so the first session
  // found is always erased. After that, one that started later than the request is a new session
  // with the same id, and stays.
  if (hasFoundNone || (createdAt !== undefined && createdAt <= record.requested_at)) {
    await mark(await openCheckpoint(record, subject.id, createdAt));
  }
}

export function markSessions(record: ErasureRecord, subject: Subject, deadline: AbortSignal): Promise<void> {
  return subject.kind === "customer" ? markCustomer(record, subject, deadline) : markSession(record, subject);
}
