import { Duration } from "aws-cdk-lib";
import type { IGrantable } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import { Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { grantKeyUse } from "./encryption.js";
import { MAX_LAMBDA_TIMEOUT } from "./settings.js";

export interface WorkQueueProps {
  /** How long a message is kept, counted from when it was sent. Running out of deliveries does not renew it. */
  readonly retention: Duration;
  /** How many deliveries make a message a dead letter. */
  readonly maxDeliveries: number;
  readonly encryptionKey: IKey | undefined;
}

/** A queue that a Lambda works through, and the queue for what it gives up on. */
export class WorkQueue extends Construct {
  readonly queue: Queue;
  readonly deadLetters: Queue;

  constructor(scope: Construct, id: string, props: WorkQueueProps) {
    super(scope, id);
    const common = {
      encryption: props.encryptionKey ? QueueEncryption.KMS : QueueEncryption.KMS_MANAGED,
      encryptionMasterKey: props.encryptionKey,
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

  grantSend(sender: IGrantable): void {
    this.queue.grant(sender, "sqs:SendMessage");
    grantKeyUse(this.queue.encryptionMasterKey, sender, "sqs");
  }
}
