// Finds a subject's sessions, and notes and marks each. Marking is quick, so it all comes before deleting.

import { notePrefix, type ErasureRecord, type Subject } from "../../../model/erasure.js";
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
  const isFirstLook = (await itemsUnder(record.pk, notePrefix(record), 1).next()).done;
  // A later look takes a start that was in flight at the request, but not the id's next owner.
  if (isFirstLook || (createdAt !== undefined && createdAt <= record.requested_at)) {
    await mark(await noteSession(record, subject.id, createdAt));
  }
}

export function markSessions(record: ErasureRecord, subject: Subject, deadline: AbortSignal): Promise<void> {
  return subject.kind === "customer" ? markCustomer(record, subject, deadline) : markSession(record, subject);
}
