import { Duration, Names } from "aws-cdk-lib";
import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import type { TableV2 } from "aws-cdk-lib/aws-dynamodb";
import type { Grant, IGrantable } from "aws-cdk-lib/aws-iam";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { MemoryApi } from "./api.js";
import { Functions } from "./functions.js";
import { grantFields, ORCHESTRATOR_FIELDS, PRIVACY_FIELDS } from "./grants.js";
import { addResolvers } from "./pipelines.js";
import { Privacy } from "./privacy.js";
import type { ConversationMemoryProps } from "./props.js";
import { WorkQueue } from "./queues.js";
import { settingsOf } from "./settings.js";
import { createSummarizer } from "./summaries.js";
import { createErasuresTable, createSessionsTable } from "./tables.js";
import { createUserPool } from "./user-pool.js";

const CHAT_ACTIONS = ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:UpdateItem", "dynamodb:Query"];

/**
 * A chatbot's conversation memory: a GraphQL API over DynamoDB.
 *
 * @example
 * const memory = new ConversationMemory(this, "Memory");
 * memory.grantOrchestrator(chatFunction);
 */
export class ConversationMemory extends Construct {
  readonly api: GraphqlApi;
  readonly table: TableV2;
  readonly erasureTable: TableV2;
  /** Takes the turns that a client could not save. */
  readonly writeBehindQueue: IQueue;
  /** Agents and supervisors sign in here. */
  readonly userPool: IUserPool;

  constructor(scope: Construct, id: string, props: ConversationMemoryProps = {}) {
    super(scope, id);
    const settings = settingsOf(props);
    this.table = createSessionsTable(this, props);
    this.erasureTable = createErasuresTable(this);
    const writeBehind = new WorkQueue(this, "WriteBehind", {
      retention: Duration.days(3),
      maxDeliveries: 60,
    });
    this.writeBehindQueue = writeBehind.queue;
    this.userPool = createUserPool(this);

    const functions = new Functions(this, "Functions", { ...settings, SESSIONS_TABLE: this.table.tableName });
    const api = new MemoryApi(this, "Api", {
      name: Names.uniqueResourceName(this, { maxLength: 64 }),
      userPool: this.userPool,
      settings,
    });
    const gzip = functions.add("Gzip", {
      bundle: "gzip",
      description: "Packs and unpacks large turns",
      timeout: Duration.seconds(10),
    });
    const summarizer = createSummarizer(functions, this.table, props.summaryModelId);
    const privacy = new Privacy(this, "Privacy", {
      functions,
      table: this.table,
      erasureTable: this.erasureTable,
    });
    addResolvers(api, {
      table: api.addTableSource("Sessions", this.table, CHAT_ACTIONS),
      gzip: api.addLambdaDataSource("Gzip", gzip),
      summaries: api.addLambdaDataSource("Summaries", summarizer),
      privacy: api.addLambdaDataSource("Privacy", privacy.resolver),
      erasures: api.addTableSource("Erasures", this.erasureTable, ["dynamodb:GetItem"]),
      none: api.addNoneDataSource("None"),
    });
    this.api = api;
  }

  /** Lets a chat service save and load conversations, and hand them off. */
  grantOrchestrator(grantee: IGrantable): Grant {
    this.writeBehindQueue.grant(grantee, "sqs:SendMessage");
    return grantFields(this.api, grantee, ORCHESTRATOR_FIELDS);
  }

  /** Lets a privacy job export, redact and erase. */
  grantPrivacy(grantee: IGrantable): Grant {
    return grantFields(this.api, grantee, PRIVACY_FIELDS);
  }
}
