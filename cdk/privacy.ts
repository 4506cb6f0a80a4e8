import { Duration, RemovalPolicy } from "aws-cdk-lib";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import { FilterCriteria, StartingPosition, type Function } from "aws-cdk-lib/aws-lambda";
import { DynamoEventSource, SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { Construct } from "constructs";
import { META } from "../model/keys.js";
import type { Functions, FunctionSpec } from "./functions.js";
import { WorkQueue } from "./queues.js";
import { MAX_LAMBDA_TIMEOUT } from "./settings.js";

export interface PrivacyProps {
  readonly functions: Functions;
  readonly table: ITableV2;
  readonly erasureTable: ITableV2;
}

const PURGE_ACTIONS = ["dynamodb:GetItem", "dynamodb:Query", "dynamodb:BatchWriteItem"];
const ERASE_ACTIONS = [...PURGE_ACTIONS, "dynamodb:PutItem", "dynamodb:UpdateItem"];

/** What a function keeps back from its timeout, to finish a page and hand the rest to the queue. */
const HAND_OVER_TIME = Duration.seconds(15);

const META_INSERTED_OR_REMOVED = FilterCriteria.filter({
  eventName: ["INSERT", "REMOVE"],
  dynamodb: { Keys: { sk: { S: [META] } } },
});

/** The functions that clear, export, redact, erase and purge, and the queue that makes them finish. */
export class Privacy extends Construct {
  /** Serves the API's fields. */
  readonly resolver: Function;
  readonly sweeper: Function;
  readonly streamConsumer: Function;
  readonly sweeps: WorkQueue;
  /** Keys the hash that erasure records are found by. It must never be rotated. */
  readonly hashKey: Secret;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: PrivacyProps,
  ) {
    super(scope, id);
    this.sweeps = new WorkQueue(this, "Sweeps", { retention: Duration.days(14), maxDeliveries: 240 });
    this.hashKey = new Secret(this, "HashKey", {
      description: "Keys the hash of the ids in erasure records, which cannot be found without it",
      generateSecretString: { passwordLength: 64, excludePunctuation: true },
      removalPolicy: RemovalPolicy.RETAIN,
    });

    this.resolver = this.addEraser("Privacy", {
      bundle: "privacy",
      description: "Clears, exports, redacts and erases",
      // Inside AppSync's 30 seconds.
      timeout: Duration.seconds(28),
    });
    this.grantHashKey(this.resolver);

    this.sweeper = this.addEraser("Sweeper", {
      bundle: "sweeper",
      description: "Finishes and verifies erasures, redactions and purges",
      timeout: MAX_LAMBDA_TIMEOUT,
    });
    this.sweeper.addEventSource(new SqsEventSource(this.sweeps.queue, { batchSize: 1 }));

    this.streamConsumer = this.addWorker("Stream", PURGE_ACTIONS, {
      bundle: "stream",
      description: "Counts sessions, and purges what an expired one leaves",
      timeout: MAX_LAMBDA_TIMEOUT,
    });
    this.streamConsumer.addEventSource(
      new DynamoEventSource(props.table, {
        startingPosition: StartingPosition.TRIM_HORIZON,
        filters: [META_INSERTED_OR_REMOVED],
        maxBatchingWindow: Duration.seconds(10),
        reportBatchItemFailures: true,
      }),
    );
  }

  /** Gives a function what `wasErasedSince` needs. */
  grantErasureLookup(reader: Function): void {
    reader.addEnvironment("ERASURES_TABLE", this.props.erasureTable.tableName);
    this.props.erasureTable.grant(reader, "dynamodb:Query");
    this.grantHashKey(reader);
  }

  private grantHashKey(reader: Function): void {
    reader.addEnvironment("HASH_KEY_SECRET", this.hashKey.secretArn);
    this.hashKey.grantRead(reader);
  }

  private addWorker(id: string, actions: string[], spec: FunctionSpec): Function {
    const worker = this.props.functions.add(id, {
      ...spec,
      environment: {
        SWEEP_QUEUE_URL: this.sweeps.queue.queueUrl,
        WORK_SECONDS: String(spec.timeout.minus(HAND_OVER_TIME).toSeconds()),
      },
    });
    this.props.table.grant(worker, ...actions);
    this.sweeps.queue.grant(worker, "sqs:SendMessage");
    return worker;
  }

  private addEraser(id: string, spec: FunctionSpec): Function {
    const eraser = this.addWorker(id, ERASE_ACTIONS, spec);
    eraser.addEnvironment("ERASURES_TABLE", this.props.erasureTable.tableName);
    this.props.erasureTable.grant(eraser, ...ERASE_ACTIONS);
    return eraser;
  }
}
