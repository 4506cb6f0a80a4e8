// Consumes the sessions table's stream, filtered to META items. MODIFY records come only with
// `customerChat`.

import type { DynamoDBBatchResponse, DynamoDBRecord, DynamoDBStreamEvent } from "aws-lambda";
import { generationOf, sessionIdOf } from "../../model/keys.js";
import { SESSIONS_CREATED, SESSIONS_EXPIRED } from "../../model/metrics.js";
import { signalChanges } from "../customers/signals.js";
import { type ExpiringKey, purge } from "../privacy/purge.js";
import { enqueue } from "../privacy/sweep-queue.js";
import { startDeadline } from "../privacy/timing.js";
import { emitMetric } from "../shared/metrics.js";
import { setting } from "../shared/settings.js";
import { kindOf, logger } from "../shared/telemetry.js";
import { traced } from "../shared/tracing.js";

function sessionOf(record: DynamoDBRecord): string {
  return sessionIdOf({ pk: record.dynamodb?.Keys?.pk?.S ?? "" });
}

/**
 * Whether an expired session's item can be left for TTL to delete, which is free. Only a guest's
 * can: a guest is erased by session id, which finds items without their META. Telling that a
 * session was a guest's needs the old item in the stream, and a tombstone does not say.
 */
function isLeftToTtl(record: DynamoDBRecord, key: ExpiringKey): boolean {
  const meta = record.dynamodb?.OldImage;
  if (!meta || meta.customer_id || meta.erased_at) return false;
  // A handoff's grace gives items a later ttl than META's, which would keep them past their retention.
  return generationOf(key) === Number(meta.generation?.N) && key.ttl <= Number(meta.ttl?.N);
}

/**
 * Deletes the items of a session whose META has expired, since a customer's erasure can no longer
 * find them. A failure goes to the sweep queue, which outlasts an outage that the stream may not.
 */
async function purgeOrphans(record: DynamoDBRecord, deadline: AbortSignal): Promise<void> {
  const sessionId = sessionOf(record);
  await traced("purgeExpired", { sessionId, itemType: "ALL" }, () =>
    purge(sessionId, deadline, (key) => isLeftToTtl(record, key)).catch(() =>
      enqueue({ job: "purge", sessionId }, 0),
    ),
  );
}

function count(records: DynamoDBRecord[]): void {
  const created = records.filter((record) => record.eventName === "INSERT");
  // Only TTL removes a META. `userIdentity` would say so, but is missing when the deletion was
  // replicated from another Region.
  const expired = records.filter((record) => record.eventName === "REMOVE");
  if (created.length > 0) emitMetric(SESSIONS_CREATED, created.length);
  if (expired.length > 0) emitMetric(SESSIONS_EXPIRED, expired.length);
}

/** Lambda sends the batch again from a failed record, so only those before it are counted. */
export async function handler({ Records }: DynamoDBStreamEvent): Promise<DynamoDBBatchResponse> {
  const deadline = startDeadline();
  if (setting("CUSTOMER_CHAT") === "live") {
    // Nobody has a token for a session that has just started, or that expired long enough ago for TTL to remove it.
    await signalChanges(Records.filter((record) => record.eventName === "MODIFY").map(sessionOf));
  }
  for (const [index, record] of Records.entries()) {
    try {
      if (record.eventName === "REMOVE") await purgeOrphans(record, deadline);
    } catch (error) {
      logger.error("Could not purge an expired session", { cause: kindOf(error) });
      count(Records.slice(0, index));
      return { batchItemFailures: [{ itemIdentifier: record.dynamodb?.SequenceNumber ?? "" }] };
    }
  }
  count(Records);
  return { batchItemFailures: [] };
}
