// Removes the reasons and the comments from a session's closed handoffs.

import type { MetaItem } from "../../model/items.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { storedRecordsOf } from "../handoffs/records.js";
import { SESSIONS_TABLE } from "../shared/sessions-table.js";
import { updateIf } from "../shared/update.js";
import { enqueue, type ReasonsJob } from "./sweep-queue.js";
import { settleMs } from "./timing.js";

type Scope = Omit<ReasonsJob, "job">;

function scopeOf(meta: MetaItem): Scope {
  return {
    sessionId: meta.session_id,
    startedAt: meta.created_at,
    lastRequestAt: meta.handoff?.requested_at ?? 0,
  };
}

async function removeFromRecords(scope: Scope, text: "reason" | "rating_comment"): Promise<void> {
  for await (const record of storedRecordsOf(scope.sessionId, scope.startedAt)) {
    if (record.handoff[text] === undefined || record.handoff.requested_at > scope.lastRequestAt) continue;
    await updateIf(SESSIONS_TABLE, record, {
      update: `REMOVE handoff.${text}`,
      condition: "attribute_exists(pk)",
    });
  }
}

export async function removeComments(meta: MetaItem): Promise<void> {
  if (meta.handoff) await removeFromRecords({ ...scopeOf(meta), lastRequestAt: Infinity }, "rating_comment");
}

/** Catches a close that had read the reason before the redaction, and wrote its record after it. */
export function sweepReasons(job: ReasonsJob): Promise<void> {
  return removeFromRecords(job, "reason");
}

export async function redactRecords({
  meta,
  parts,
}: PrivacyActions["redactRecords"]["input"]): Promise<null> {
  if (parts.includes("HANDOFF_REASON")) {
    await enqueue({ job: "redactReasons", ...scopeOf(meta) }, settleMs());
    await removeFromRecords(scopeOf(meta), "reason");
  }
  if (parts.includes("RATING_COMMENT")) await removeComments(meta);
  return null;
}
