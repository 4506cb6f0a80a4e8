// Finds a subject's sessions, and notes and marks each. Marking is quick, so it all comes before deleting.

import { notePrefix, type ErasureNote, type ErasureRecord, type Subject } from "../../../model/erasure.js";
import { readMeta } from "../../shared/sessions-table.js";
import { inBatches } from "../batches.js";
import { belongsTo, indexedSessionIds } from "../customer-sessions.js";
import { mark, noteSession } from "./session.js";
import { itemsUnder } from "./table.js";

export const SESSIONS_AT_ONCE = 10;

async function markCustomer(record: ErasureRecord, subject: Subject, deadline: AbortSignal): Promise<void> {
  for await (const sessionIds of inBatches(indexedSessionIds(subject.id), SESSIONS_AT_ONCE)) {
    deadline.throwIfAborted();
    await Promise.all(
      sessionIds.map(async (sessionId) => {
        const meta = await readMeta(sessionId);
        if (belongsTo(subject, meta)) await mark(await noteSession(record, sessionId, meta.created_at));
      }),
    );
  }
}

async function markSession(record: ErasureRecord, subject: Subject): Promise<void> {
  const meta = await readMeta(subject.id);
  const createdAt = belongsTo(subject, meta) ? meta.created_at : undefined;
  // The note of a session sorts after the note that there was none.
  const last = await itemsUnder<ErasureNote>(record.pk, notePrefix(record), 1).next();
  const hasFoundNone = last.done === true || last.value.created_at === undefined;
  // A turn in flight can start its session after the request. But once one is found, a later one is
  // the id's next owner.
  if (hasFoundNone || (createdAt !== undefined && createdAt <= record.requested_at)) {
    await mark(await noteSession(record, subject.id, createdAt));
  }
}

export function markSessions(record: ErasureRecord, subject: Subject, deadline: AbortSignal): Promise<void> {
  return subject.kind === "customer" ? markCustomer(record, subject, deadline) : markSession(record, subject);
}
