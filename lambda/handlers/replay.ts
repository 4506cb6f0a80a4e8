import { BatchProcessor, EventType, processPartialResponse } from "@aws-lambda-powertools/batch";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { isMemoryError } from "../../client/errors.js";
import { SAVES_DROPPED, SAVES_REPLAYED } from "../../model/metrics.js";
import { parseMessage, UnreadableMessage } from "../replay/message.js";
import { deadLetter, retrySoon } from "../replay/queues.js";
import { replay } from "../replay/replay.js";
import { emitMetric } from "../shared/metrics.js";
import { kindOf, logger } from "../shared/telemetry.js";

const processor = new BatchProcessor(EventType.SQS);

/** Whether no retry can succeed. */
function isHopeless(error: unknown): boolean {
  return (
    error instanceof UnreadableMessage ||
    isMemoryError(error, "InvalidInput", "SessionIdConflict", "ResponseIdConflict")
  );
}

async function handleRecord(record: SQSRecord): Promise<void> {
  try {
    const message = parseMessage(record.body);
    const outcome = await replay(message, Number(record.attributes.SentTimestamp));
    emitMetric(outcome === "stored" ? SAVES_REPLAYED : SAVES_DROPPED, message.turns.length);
    if (outcome !== "stored") logger.info("Dropped a queued turn", { cause: outcome });
  } catch (error) {
    const cause = isMemoryError(error) ? error.errorType : kindOf(error);
    if (isHopeless(error)) {
      await deadLetter(record, cause);
      logger.error("Moved a queued turn to the dead letters", { cause });
      return;
    }
    logger.warn("Left a turn on the queue", { cause });
    await retrySoon(record);
    throw error;
  }
}

export function handler(event: SQSEvent): Promise<SQSBatchResponse> {
  // Lambda would log a thrown error with its causes, which can quote a turn.
  return processPartialResponse(event, handleRecord, processor, { throwOnFullBatchFailure: false });
}
