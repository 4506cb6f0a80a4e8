// The sessions table's stream, filtered to META items. Those that are modified come only with `customerChat`.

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
 * TTL deletes for free, and a guest is erased by session id, which finds items without their META. Only a
 * stream of whole items tells a guest's session from a customer's. A tombstone hides whose it was.
 */
function isLeftToTtl(record: DynamoDBRecord, key: ExpiringKey): boolean {
  const meta = record.dynamodb?.OldImage;
  if (!meta || meta.customer_id || meta.erased_at) return false;
  // A handoff's grace gives items a later ttl than META's, which would keep them past their retention.
  return generationOf(key) === Number(meta.generation?.N) && key.ttl <= Number(meta.ttl?.N);
}

/** Without META a customer's erasure cannot find these items. The queue outlasts an outage, which the stream may not. */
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
  // Only TTL removes a META. Its mark, `userIdentity`, is missing if it did so in another Region.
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
