import { randomUUID } from "node:crypto";
import type { Change } from "../dynamodb/changes.js";
import { REGION } from "../template/identity.js";

export interface StreamRecord {
  readonly dynamodb: { readonly SequenceNumber: string; readonly [field: string]: unknown };
  readonly [field: string]: unknown;
}

export function toRecord(change: Change, sequence: number): StreamRecord {
  const view = change.table.StreamSpecification?.StreamViewType ?? "KEYS_ONLY";
  return {
    eventID: randomUUID().replaceAll("-", ""),
    eventName: change.eventName,
    eventVersion: "1.1",
    eventSource: "aws:dynamodb",
    eventSourceARN: change.table.streamArn,
    awsRegion: REGION,
    userIdentity: change.expired ? { type: "Service", principalId: "dynamodb.amazonaws.com" } : undefined,
    dynamodb: {
      ApproximateCreationDateTime: Math.floor(Date.now() / 1000),
      Keys: change.keys,
      NewImage: view.includes("NEW") ? change.newImage : undefined,
      OldImage: view.includes("OLD") ? change.oldImage : undefined,
      SequenceNumber: String(sequence).padStart(21, "0"),
      StreamViewType: view,
    },
  };
}
