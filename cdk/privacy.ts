import { Duration } from "aws-cdk-lib";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import { FilterCriteria, RecursiveLoop, StartingPosition, type Function } from "aws-cdk-lib/aws-lambda";
import { DynamoEventSource, SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import { Construct } from "constructs";
import { CUSTOMER_INDEX, HANDOFF_INDEX, META, SESSIONS_INDEX } from "../model/keys.js";
import type { Attachments } from "./attachments.js";
import type { Functions, FunctionSpec } from "./functions.js";
import { HashKey } from "./hash-key.js";
import type { ConversationMemoryProps } from "./props.js";
import { WorkQueue } from "./queues.js";
import { MAX_LAMBDA_TIMEOUT } from "./settings.js";
import { grantTable } from "./tables.js";

export interface PrivacyProps {
  readonly functions: Functions;
  readonly table: ITableV2;
  readonly erasureTable: ITableV2;
  readonly attachments: Attachments;
  readonly memory: ConversationMemoryProps;
}

const PURGE_ACTIONS = ["dynamodb:GetItem", "dynamodb:Query", "dynamodb:BatchWriteItem"];
const ERASE_ACTIONS = [...PURGE_ACTIONS, "dynamodb:PutItem", "dynamodb:UpdateItem"];

/**
 * How long before its timeout a function stops, to finish a page and hand the rest to the queue.
 */
const HAND_OVER_TIME = Duration.seconds(15);

const OF_META = { dynamodb: { Keys: { sk: { S: [META] } } } };

/**
 * Without `customerChat` the consumer only counts sessions and purges expired ones, which can wait
 * for a batch.
 */
const STARTS_AND_ENDS = {
  filters: [FilterCriteria.filter({ eventName: ["INSERT", "REMOVE"], ...OF_META })],
  maxBatchingWindow: Duration.seconds(10),
};

/**
 * With `customerChat` it also signals each write of META to the customer's browser, which must not
 * wait.
 */
const EVERY_CHANGE = {
  // Several batches of a shard at once, so that a batch that is busy purging delays few signals.
  parallelizationFactor: 10,
  filters: [FilterCriteria.filter(OF_META)],
  maxBatchingWindow: Duration.seconds(0),
};

/**
 * The functions that clear, export, redact, erase and purge, and the queue that finishes their
 * interrupted work.
 */
export class Privacy extends Construct {
  /** The data source of the API's fields. lambda/handlers/privacy.ts lists what it does. */
  readonly resolver: Function;
  readonly sweeper: Function;
  /** In the home Region alone. Its stream shows every Region's sessions, so each is counted once. */
  readonly streamConsumer?: Function;
  readonly sweeps: WorkQueue;
  private readonly hashKey: HashKey;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: PrivacyProps,
  ) {
    super(scope, id);
    this.sweeps = new WorkQueue(this, "Sweeps", {
      retention: Duration.days(14),
      maxDeliveries: 240,
      encryptionKey: props.memory.encryptionKey,
    });
    this.hashKey = new HashKey(this, "HashKey", props.memory);

    this.resolver = this.addEraser("Privacy", {
      bundle: "privacy",
      description: "Lists, annotates, rates, clears, exports, redacts and erases",
      // Inside AppSync's 30 seconds.
      timeout: Duration.seconds(28),
    });
    this.hashKey.grantUse(this.resolver);
    grantTable(props.table, this.resolver, ["dynamodb:Query"], [HANDOFF_INDEX, SESSIONS_INDEX]);

    this.sweeper = this.addEraser("Sweeper", {
      bundle: "sweeper",
      description: "Finishes and verifies erasures, redactions and purges",
      timeout: MAX_LAMBDA_TIMEOUT,
      // The sweeper sends unfinished work to its own queue. Lambda's loop detection would stop a
      // large erasure after 16 rounds.
      recursiveLoop: RecursiveLoop.ALLOW,
    });
    this.sweeper.addEventSource(new SqsEventSource(this.sweeps.queue, { batchSize: 1 }));

    if (props.memory.homeRegion === undefined) this.streamConsumer = this.addStreamConsumer();
  }

  /** Lets a function look up erasures, and ask the sweeper for one. */
  grantErasureLookup(reader: Function): void {
    reader.addEnvironment("SWEEP_QUEUE_URL", this.sweeps.queue.queueUrl);
    this.sweeps.grantSend(reader);
    reader.addEnvironment("ERASURES_TABLE", this.props.erasureTable.tableName);
    grantTable(this.props.erasureTable, reader, ["dynamodb:Query"]);
    this.hashKey.grantUse(reader);
  }

  private addStreamConsumer(): Function {
    const consumer = this.addWorker("Stream", PURGE_ACTIONS, {
      bundle: "stream",
      description: "Signals changes, counts sessions, and purges what an expired one leaves",
      timeout: MAX_LAMBDA_TIMEOUT,
    });
    consumer.addEventSource(
      new DynamoEventSource(this.props.table, {
        startingPosition: StartingPosition.TRIM_HORIZON,
        ...(this.props.memory.customerChat ? EVERY_CHANGE : STARTS_AND_ENDS),
        reportBatchItemFailures: true,
      }),
    );
    return consumer;
  }

  private addWorker(id: string, actions: string[], spec: FunctionSpec): Function {
    const worker = this.props.functions.add(id, {
      ...spec,
      environment: {
        SWEEP_QUEUE_URL: this.sweeps.queue.queueUrl,
        WORK_SECONDS: String(spec.timeout.minus(HAND_OVER_TIME).toSeconds()),
      },
    });
    grantTable(this.props.table, worker, actions);
    this.props.attachments.grantDelete(worker);
    this.sweeps.grantSend(worker);
    return worker;
  }

  private addEraser(id: string, spec: FunctionSpec): Function {
    const eraser = this.addWorker(id, ERASE_ACTIONS, spec);
    eraser.addEnvironment("ERASURES_TABLE", this.props.erasureTable.tableName);
    grantTable(this.props.table, eraser, ["dynamodb:Query"], [CUSTOMER_INDEX]);
    grantTable(this.props.erasureTable, eraser, ERASE_ACTIONS);
    return eraser;
  }
}
