import { RemovalPolicy } from "aws-cdk-lib";
import {
  AttributeType,
  ProjectionType,
  StreamViewType,
  TableEncryptionV2,
  TableV2,
  type ITableV2,
  type TablePropsV2,
} from "aws-cdk-lib/aws-dynamodb";
import { Grant, type IGrantable } from "aws-cdk-lib/aws-iam";
import type { Construct } from "constructs";
import { CUSTOMER_INDEX, HANDOFF_INDEX, SESSIONS_INDEX } from "../model/keys.js";
import {
  CUSTOMER_INDEX_SHARE,
  HANDOFF_INDEX_SHARE,
  indexCapacity,
  SESSIONS_INDEX_SHARE,
  tableCapacity,
} from "./capacity.js";
import { grantKeyUse } from "./encryption.js";
import type { ConversationMemoryProps } from "./props.js";

/** Unlike `table.grant`, this names the indexes and includes the table's key. */
export function grantTable(
  table: ITableV2,
  grantee: IGrantable,
  actions: string[],
  indexes: string[] = [],
): void {
  const resourceArns = [table.tableArn, ...indexes.map((index) => `${table.tableArn}/index/${index}`)];
  Grant.addToPrincipal({ grantee, actions, resourceArns });
  grantKeyUse(table.encryptionKey, grantee, "dynamodb");
}

/** Creates a table, or away from the home Region finds its replica. */
function tableOf(
  scope: Construct,
  id: string,
  props: ConversationMemoryProps,
  own: Partial<TablePropsV2>,
): ITableV2 {
  const { encryptionKey, removalPolicy = RemovalPolicy.RETAIN } = props;
  if (props.homeRegion !== undefined) {
    return TableV2.fromTableAttributes(scope, id, { tableName: own.tableName, encryptionKey });
  }
  return new TableV2(scope, id, {
    partitionKey: { name: "pk", type: AttributeType.STRING },
    sortKey: { name: "sk", type: AttributeType.STRING },
    timeToLiveAttribute: "ttl",
    encryption: encryptionKey
      ? TableEncryptionV2.customerManagedKey(encryptionKey, props.replicaKeyArns)
      : TableEncryptionV2.awsManagedKey(),
    pointInTimeRecoverySpecification: {
      pointInTimeRecoveryEnabled: true,
      recoveryPeriodInDays: props.backupRetention?.toDays(),
    },
    removalPolicy,
    deletionProtection: removalPolicy !== RemovalPolicy.DESTROY,
    replicas: props.replicaRegions?.map((region) => ({ region })),
    ...own,
    // Replication runs on the stream, and needs whole items in it.
    dynamoStream: props.replicaRegions ? StreamViewType.NEW_AND_OLD_IMAGES : own.dynamoStream,
  });
}

/** Apart from the sessions, so that the audit trail outlives them and their restores. */
export function createErasuresTable(scope: Construct, props: ConversationMemoryProps): ITableV2 {
  return tableOf(scope, "Erasures", props, { tableName: props.tableName && `${props.tableName}-erasures` });
}

export function createSessionsTable(scope: Construct, props: ConversationMemoryProps): ITableV2 {
  return tableOf(scope, "Sessions", props, {
    ...tableCapacity(props),
    tableName: props.tableName,
    dynamoStream: StreamViewType.KEYS_ONLY,
    globalSecondaryIndexes: [
      {
        indexName: CUSTOMER_INDEX,
        partitionKey: { name: "customer_id", type: AttributeType.STRING },
        sortKey: { name: "updated_at", type: AttributeType.NUMBER },
        projectionType: ProjectionType.INCLUDE,
        nonKeyAttributes: ["session_id", "turn_count", "ttl"],
        ...indexCapacity(props, CUSTOMER_INDEX_SHARE),
      },
      {
        // Projects nothing that an append changes, so that appends never write to it.
        indexName: HANDOFF_INDEX,
        partitionKey: { name: "handoff_queue", type: AttributeType.STRING },
        sortKey: { name: "handoff_rank", type: AttributeType.STRING },
        projectionType: ProjectionType.INCLUDE,
        nonKeyAttributes: ["session_id", "customer_id", "handoff", "ttl"],
        ...indexCapacity(props, HANDOFF_INDEX_SHARE),
      },
      {
        // Also projects nothing that an append changes.
        indexName: SESSIONS_INDEX,
        partitionKey: { name: "listed", type: AttributeType.STRING },
        sortKey: { name: "created_at", type: AttributeType.NUMBER },
        projectionType: ProjectionType.INCLUDE,
        nonKeyAttributes: ["ttl"],
        ...indexCapacity(props, SESSIONS_INDEX_SHARE),
      },
    ],
  });
}
