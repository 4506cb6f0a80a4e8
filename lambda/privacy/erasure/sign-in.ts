// When a guest signs in during an outage, only the write-behind queue knows which customer the
// session belongs to, so that customer's erasure misses the session. The replay notices, and has
// the session erased here.

import { readMeta } from "../../shared/sessions-table.js";
import { enqueue, type SignInJob } from "../sweep-queue.js";
import { newErasureJob } from "./job.js";

/** `erasedAt` is when the customer's erasure was requested. */
export async function eraseWithCustomer(
  sessionId: string,
  customerId: string,
  erasedAt: number,
): Promise<void> {
  const erasure = await newErasureJob({ kind: "session", id: sessionId }, "The erasure of its customer");
  await enqueue({ job: "eraseSignedIn", customerId, erasedAt, erasure }, 0);
}

/** A session that is not there yet is erased too, because the guest's own turns may still be queued. */
export async function sweepSignedIn({ customerId, erasedAt, erasure }: SignInJob): Promise<void> {
  const meta = await readMeta(erasure.subject.id);
  if (meta?.erased_at !== undefined) return;
  const isOthers = meta?.customer_id !== undefined && meta.customer_id !== customerId;
  const isFreshStart = meta?.customer_id === customerId && meta.created_at > erasedAt;
  if (!isOthers && !isFreshStart) await enqueue(erasure, 0);
}
