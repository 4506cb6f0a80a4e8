import { ChangeMessageVisibilityCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import type { SQSRecord } from "aws-lambda";
import { replayPauseSeconds } from "../../model/replay.js";
import { setting } from "../shared/settings.js";
import { sqs } from "../shared/sqs.js";

/**
 * Moves a message that can never succeed to the dead-letter queue now. The redrive policy would
 * take hours.
 */
export async function deadLetter({ body }: SQSRecord, cause: string): Promise<void> {
  await sqs.send(
    new SendMessageCommand({
      QueueUrl: setting("DEAD_LETTER_QUEUE_URL"),
      MessageBody: body,
      MessageAttributes: { cause: { DataType: "String", StringValue: cause } },
    }),
  );
}

export async function retrySoon({ receiptHandle, attributes }: SQSRecord): Promise<void> {
  await sqs.send(
    new ChangeMessageVisibilityCommand({
      QueueUrl: setting("WRITE_BEHIND_QUEUE_URL"),
      ReceiptHandle: receiptHandle,
      VisibilityTimeout: replayPauseSeconds(Number(attributes.ApproximateReceiveCount), Math.random()),
    }),
  );
}
