import { ChangeMessageVisibilityCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import type { SQSRecord } from "aws-lambda";
import { setting } from "../shared/settings.js";
import { sqs } from "../shared/sqs.js";

const MAX_RETRY_SECONDS = 360;

/** At once: the redrive policy would take hours over a message that can never succeed. */
export async function deadLetter({ body }: SQSRecord, cause: string): Promise<void> {
  await sqs.send(
    new SendMessageCommand({
      QueueUrl: setting("DEAD_LETTER_QUEUE_URL"),
      MessageBody: body,
      MessageAttributes: { cause: { DataType: "String", StringValue: cause } },
    }),
  );
}

/** Backs off from a few seconds, so that a short outage does not keep a turn out for minutes. */
export async function retrySoon({ receiptHandle, attributes }: SQSRecord): Promise<void> {
  const seconds = Math.min(2 ** Number(attributes.ApproximateReceiveCount), MAX_RETRY_SECONDS);
  await sqs.send(
    new ChangeMessageVisibilityCommand({
      QueueUrl: setting("WRITE_BEHIND_QUEUE_URL"),
      ReceiptHandle: receiptHandle,
      VisibilityTimeout: Math.ceil(seconds * (1 - Math.random() / 4)),
    }),
  );
}
