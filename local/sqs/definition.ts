import { mappingsOf } from "../lambda/mappings.js";
import type { Template } from "../types.js";

/**
 * The local stack retries faster than AWS, so a failing message stays at least this long before it
 * becomes a dead letter, unless AWS would give up sooner.
 */
const OUTAGE_SECONDS = 90;

interface QueueProperties {
  readonly ContentBasedDeduplication?: boolean;
  readonly DelaySeconds?: number;
  readonly FifoQueue?: boolean;
  readonly MaximumMessageSize?: number;
  readonly MessageRetentionPeriod?: number;
  readonly ReceiveMessageWaitTimeSeconds?: number;
  readonly VisibilityTimeout?: number;
  readonly RedrivePolicy?: { readonly deadLetterTargetArn: string; readonly maxReceiveCount: number };
}

export interface QueueDefinition {
  readonly name: string;
  readonly url: string;
  readonly arn: string;
  readonly properties: QueueProperties;
  readonly retentionMs: number;
  /** The least time from a message's first delivery to the dead-letter queue. */
  readonly patienceMs: number;
}

export function queuesOf(template: Template): QueueDefinition[] {
  const consumed = mappingsOf(template, "sqs").map((mapping) => mapping.properties.EventSourceArn);
  return template.resources<QueueProperties>("AWS::SQS::Queue").map((queue) => {
    const { MessageRetentionPeriod = 345_600, VisibilityTimeout = 30, RedrivePolicy } = queue.properties;
    const arn = queue.attribute("Arn");
    const secondsOnAws = (RedrivePolicy?.maxReceiveCount ?? 0) * VisibilityTimeout;
    return {
      name: queue.attribute("QueueName"),
      url: queue.ref,
      arn,
      properties: queue.properties,
      retentionMs: MessageRetentionPeriod * 1000,
      patienceMs: consumed.includes(arn) ? Math.min(secondsOnAws, OUTAGE_SECONDS) * 1000 : 0,
    };
  });
}

/** A message as the journal keeps it. */
export interface StoredMessage {
  readonly messageId: string;
  readonly sentAt: number;
  readonly visibleAt: number;
  readonly MessageBody: string;
  readonly MessageAttributes?: unknown;
  readonly MessageGroupId?: string;
  readonly MessageDeduplicationId?: string;
}
