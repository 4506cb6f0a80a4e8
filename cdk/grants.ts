// What each kind of IAM caller may reach: root fields by name, then the types that they return.

import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import { Grant, type IGrantable } from "aws-cdk-lib/aws-iam";

type FieldsByType = Readonly<Record<string, readonly string[]>>;

const ALL = ["*"];

const CONVERSATION_TYPES: FieldsByType = {
  Session: ALL,
  Handoff: ALL,
  Turn: ALL,
  ToolCall: ALL,
  TurnEvent: ALL,
  Summary: ALL,
};

export const ORCHESTRATOR_FIELDS: FieldsByType = {
  Query: ["session", "context", "turns", "turn", "customerSessions", "resume", "handoffs"],
  Mutation: [
    "startSession",
    "updateSession",
    "appendTurn",
    "loadContext",
    "putSummary",
    "summarizeSession",
    "clearSession",
    "requestHandoff",
    "releaseHandoff",
  ],
  Subscription: ["onTurn", "onHandoff"],
  ...CONVERSATION_TYPES,
  Context: ALL,
  TurnPage: ALL,
  SessionRef: ALL,
  SessionPage: ALL,
  HandoffPage: ALL,
};

export const PRIVACY_FIELDS: FieldsByType = {
  Query: ["exportCustomer", "exportSession", "erasure", "erasures"],
  Mutation: ["redactTurn", "eraseCustomer", "eraseSession"],
  ...CONVERSATION_TYPES,
  Erasure: ALL,
  ExportPage: ALL,
  SessionExport: ALL,
};

export function grantFields(api: GraphqlApi, grantee: IGrantable, fieldsByType: FieldsByType): Grant {
  return Grant.addToPrincipal({
    grantee,
    actions: ["appsync:GraphQL"],
    resourceArns: Object.entries(fieldsByType).flatMap(([type, fields]) =>
      fields.map((field) => `${api.arn}/types/${type}/fields/${field}`),
    ),
  });
}
