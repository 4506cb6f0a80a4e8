import { Duration } from "aws-cdk-lib";
import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { Function } from "aws-cdk-lib/aws-lambda";
import { SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import type { Construct } from "constructs";
import { MAX_REPLAY_DELIVERIES } from "../model/replay.js";
import { grantKeyUse } from "./encryption.js";
import type { Functions } from "./functions.js";
import { grantFields } from "./api/grants.js";
import type { Privacy } from "./privacy.js";
import { WorkQueue } from "./queues.js";
import { MAX_LAMBDA_TIMEOUT } from "./settings.js";

export interface WriteBehindProps {
  readonly functions: Functions;
  readonly api: GraphqlApi;
  readonly privacy: Privacy;
  readonly encryptionKey: IKey | undefined;
}

/** The queue for turns that a client could not save, and the function that saves them. */
export class WriteBehind extends WorkQueue {
  readonly replay: Function;

  constructor(scope: Construct, id: string, { functions, api, privacy, encryptionKey }: WriteBehindProps) {
    super(scope, id, { retention: Duration.days(3), maxDeliveries: MAX_REPLAY_DELIVERIES, encryptionKey });
    this.replay = functions.add("Replay", {
      bundle: "replay",
      description: "Saves the turns that clients queued in an outage",
      timeout: MAX_LAMBDA_TIMEOUT,
      environment: {
        GRAPHQL_URL: api.graphqlUrl,
        WRITE_BEHIND_QUEUE_URL: this.queue.queueUrl,
        DEAD_LETTER_QUEUE_URL: this.deadLetters.queueUrl,
      },
    });
    this.replay.addEventSource(new SqsEventSource(this.queue, { reportBatchItemFailures: true }));
    this.deadLetters.grant(this.replay, "sqs:SendMessage");
    grantKeyUse(encryptionKey, this.replay, "sqs");
    grantFields(api, this.replay, "replay");
    privacy.grantErasureLookup(this.replay);
  }
}
