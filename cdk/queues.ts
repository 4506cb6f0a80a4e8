import { Duration } from "aws-cdk-lib";
import { Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { MAX_LAMBDA_TIMEOUT } from "./settings.js";

export interface WorkQueueProps {
  /** How long a message is kept, in the queue and among its dead letters together. */
  readonly retention: Duration;
  /** How many deliveries make a message a dead letter. */
  readonly maxDeliveries: number;
}

/** A queue that a Lambda works through, and the queue for what it gives up on. */
export class WorkQueue extends Construct {
  readonly queue: Queue;
  readonly deadLetters: Queue;

  constructor(scope: Construct, id: string, props: WorkQueueProps) {
    super(scope, id);
    const common = {
      encryption: QueueEncryption.KMS_MANAGED,
      enforceSSL: true,
      retentionPeriod: props.retention,
    };
    this.deadLetters = new Queue(this, "DeadLetters", common);
    this.queue = new Queue(this, "Queue", {
      ...common,
      // Lambda asks for six times its timeout.
      visibilityTimeout: Duration.seconds(6 * MAX_LAMBDA_TIMEOUT.toSeconds()),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: props.maxDeliveries },
    });
  }
}
