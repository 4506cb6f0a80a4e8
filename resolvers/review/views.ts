import type { ListedSession } from "../../model/api.js";
import { awaitsReview } from "../../model/flags.js";
import type { SessionRow } from "../../model/lambda-calls.js";
import { toDateTime, toSessionBasics } from "../shared/views.js";

export function toListedSession(row: SessionRow): ListedSession {
  const stored = row.flags;
  return {
    ...toSessionBasics(row),
    customerId: row.customer_id ?? null,
    status: row.status,
    createdAt: toDateTime(row.created_at),
    firstMessage: row.firstMessage ?? null,
    flags: [...(stored?.flags ?? [])].map((flag) => ({
      reason: flag.reason,
      turnId: flag.turn_id ?? null,
      handoffId: flag.handoff_id ?? null,
      flaggedAt: toDateTime(flag.at),
      reviewed: flag.at <= (stored?.reviewed_through ?? 0),
    })),
    flagged: stored ? awaitsReview(stored) : false,
    reviewedBy: stored?.reviewed_by ?? null,
    reviewedAt: stored?.reviewed_at ? toDateTime(stored.reviewed_at) : null,
  };
}
