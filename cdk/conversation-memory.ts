import { Duration, Names, Stack } from "aws-cdk-lib";
import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import type { IEventBus } from "aws-cdk-lib/aws-events";
import type { Grant, IGrantable } from "aws-cdk-lib/aws-iam";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { Function } from "aws-cdk-lib/aws-lambda";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import type { Location } from "../model/location.js";
import { MemoryApi } from "./api/index.js";
import { Attachments } from "./attachments.js";
import { checkProps } from "./check-props.js";
import { addOutputs, connectFunction } from "./connect.js";
import { AgentConsole } from "./console/index.js";
import { CustomerChat } from "./customer-chat.js";
import { createExchange } from "./exchange.js";
import { Functions } from "./functions.js";
import { grantFields } from "./api/grants.js";
import { groupsOf } from "./groups.js";
import { Handoffs } from "./handoffs.js";
import { Logs } from "./logs.js";
import { Monitoring } from "./monitoring/index.js";
import { addResolvers } from "./api/resolvers.js";
import { Privacy } from "./privacy.js";
import type { ConversationMemoryProps } from "./props.js";
import { WorkQueue } from "./queues.js";
import { createRecall } from "./recall.js";
import { settingsOf } from "./settings.js";
import { addSources } from "./api/sources.js";
import { createSummarizer } from "./summaries.js";
import { createErasuresTable, createSessionsTable } from "./tables.js";
import { createUserPool } from "./user-pool.js";
import { WriteBehind } from "./write-behind.js";

/**
 * A chatbot's conversation memory: a GraphQL API over DynamoDB.
 *
 * @example
 * const memory = new ConversationMemory(this, "Memory");
 * memory.connect(chatFunction);
 */
export class ConversationMemory extends Construct {
  readonly api: GraphqlApi;
  readonly table: ITableV2;
  readonly erasureTable: ITableV2;
  /** Holds the turns' files. Callers reach it by presigned URLs, and need no grant on it. */
  readonly attachmentBucket: IBucket;
  /** Takes the turns that a client could not save. */
  readonly writeBehindQueue: IQueue;
  /** Hears of each move of a handoff and each reply by an agent, with the source `manga-memory`. */
  readonly eventBus: IEventBus;
  /** Agents and supervisors sign in here. */
  readonly userPool: IUserPool;
  /** The address of the agent console, unless `hostConsole` is false. */
  readonly consoleUrl?: string;
  /** CloudFront's own name for the console, at which the DNS record of a `consoleDomain` must point. */
  readonly consoleDnsTarget?: string;
  /** Subscribe to this to hear of alarms. */
  readonly alarmTopic: ITopic;
  private readonly writeBehind: WriteBehind;

  constructor(scope: Construct, id: string, props: ConversationMemoryProps = {}) {
    super(scope, id);
    checkProps(props, Stack.of(this));
    const logs = new Logs(this, props);
    const settings = settingsOf(props, Stack.of(this).region);
    this.table = createSessionsTable(this, props);
    this.erasureTable = createErasuresTable(this, props);
    this.userPool = props.userPool ?? createUserPool(this, props);

    const { tracing = true } = props;
    const functions = new Functions(this, "Functions", {
      settings: { ...settings, SESSIONS_TABLE: this.table.tableName },
      logs,
      tracing,
    });
    const api = new MemoryApi(this, "Api", {
      name: Names.uniqueResourceName(this, { maxLength: 64 }),
      userPool: this.userPool,
      groups: groupsOf(props),
      settings,
      logs,
      tracing,
      webAclArn: props.webAclArn,
    });
    const gzip = functions.add("Gzip", {
      bundle: "gzip",
      description: "Packs and unpacks large turns",
      timeout: Duration.seconds(10),
    });
    const summaries = createSummarizer(functions, this.table, props.summaryModelId);
    const attachments = new Attachments(this, "Attachments", props);
    this.attachmentBucket = attachments.bucket;
    const privacy = new Privacy(this, "Privacy", {
      functions,
      table: this.table,
      erasureTable: this.erasureTable,
      attachments,
      memory: props,
    });
    const { homeRegion, encryptionKey } = props;
    const { streamConsumer } = privacy;
    const customerChat = props.customerChat
      ? new CustomerChat(this, "CustomerChat", { functions, api, streamConsumer, encryptionKey })
      : undefined;
    const handoffs = new Handoffs(this, "Handoffs", { functions, api, table: this.table, homeRegion });
    this.eventBus = handoffs.eventBus;
    this.writeBehind = new WriteBehind(this, "WriteBehind", { functions, api, privacy, encryptionKey });
    this.writeBehindQueue = this.writeBehind.queue;
    const exchange = createExchange(functions, {
      api,
      writeBehind: this.writeBehind,
      filesOrigin: attachments.origin,
    });
    const targets = {
      table: this.table,
      erasures: this.erasureTable,
      gzip,
      summaries,
      privacy: privacy.resolver,
      handoffs: handoffs.keeper,
      exchange,
      tokens: customerChat?.tokens,
      events: this.eventBus,
      attachments: attachments.addPresigner(functions, this.table),
      recall: createRecall(functions, this.table),
    };
    addResolvers(api, addSources(api, targets));
    this.api = api;
    if (props.hostConsole ?? true) {
      const hosted = new AgentConsole(this, "Console", {
        ...props,
        api,
        logs,
        filesOrigin: attachments.origin,
        userPool: this.userPool,
      });
      this.consoleUrl = hosted.url;
      this.consoleDnsTarget = hosted.dnsTarget;
    }
    this.alarmTopic = new Monitoring(this, "Monitoring", {
      memory: props,
      tableName: this.table.tableName,
      apiId: api.apiId,
      queues: this.node.findAll().filter((child) => child instanceof WorkQueue),
      functions: functions.all.filter((lambda) => lambda !== exchange),
      exchange,
      streamConsumer,
    }).topic;
    addOutputs(this, {
      ...this.location(),
      userPoolId: this.userPool.userPoolId,
      consoleUrl: this.consoleUrl,
      consoleDnsTarget: props.consoleDomain && this.consoleDnsTarget,
    });
  }

  /** Makes a function an orchestrator: it gets those rights, and `new MemoryClient()` in it needs no argument. */
  connect(lambda: Function): void {
    this.grantOrchestrator(lambda);
    connectFunction(lambda, this.location());
  }

  /** Lets a chat service save and load conversations, and hand them off. */
  grantOrchestrator(grantee: IGrantable): Grant {
    this.writeBehind.grantSend(grantee);
    return grantFields(this.api, grantee, "orchestrator");
  }

  /** Lets a privacy job export, redact and erase. */
  grantPrivacy(grantee: IGrantable): Grant {
    return grantFields(this.api, grantee, "privacy");
  }

  private location(): Location {
    return {
      graphqlUrl: this.api.graphqlUrl,
      region: Stack.of(this).region,
      tableName: this.table.tableName,
      writeBehindQueueUrl: this.writeBehindQueue.queueUrl,
    };
  }
}
