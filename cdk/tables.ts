import {
  AttributeType,
  ProjectionType,
  StreamViewType,
  TableEncryptionV2,
  TableV2,
} from "aws-cdk-lib/aws-dynamodb";
import type { Construct } from "constructs";
import { CUSTOMER_INDEX, HANDOFF_INDEX } from "../model/keys.js";
import type { ConversationMemoryProps } from "./props.js";

const COMMON = {
  partitionKey: { name: "pk", type: AttributeType.STRING },
  sortKey: { name: "sk", type: AttributeType.STRING },
  timeToLiveAttribute: "ttl",
  encryption: TableEncryptionV2.awsManagedKey(),
  pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
  deletionProtection: true,
};

/** Apart from the sessions, so that the audit trail outlives them and their restores. */
export function createErasuresTable(scope: Construct): TableV2 {
  return new TableV2(scope, "Erasures", COMMON);
}

export function createSessionsTable(scope: Construct, props: ConversationMemoryProps): TableV2 {
  return new TableV2(scope, "Sessions", {
    ...COMMON,
    tableName: props.tableName,
    dynamoStream: StreamViewType.KEYS_ONLY,
    globalSecondaryIndexes: [
      {
        indexName: CUSTOMER_INDEX,
        partitionKey: { name: "customer_id", type: AttributeType.STRING },
        sortKey: { name: "updated_at", type: AttributeType.NUMBER },
        projectionType: ProjectionType.INCLUDE,
        nonKeyAttributes: ["session_id", "turn_count", "ttl"],
      },
      {
        // Projects nothing that an append changes, so that appends never write to it.
        indexName: HANDOFF_INDEX,
        partitionKey: { name: "handoff_queue", type: AttributeType.STRING },
        sortKey: { name: "handoff_rank", type: AttributeType.STRING },
        projectionType: ProjectionType.INCLUDE,
        nonKeyAttributes: ["session_id", "customer_id", "handoff", "ttl"],
      },
    ],
  });
}
