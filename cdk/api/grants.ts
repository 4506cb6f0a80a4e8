// What each kind of IAM caller may reach: root fields by name, then the types that they return.

import { Names } from "aws-cdk-lib";
import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import { Grant, Policy, type IGrantable, type IIdentity, type IPrincipal } from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import { acknowledge } from "../acknowledge.js";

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

const ORCHESTRATOR_FIELDS: FieldsByType = {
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

const PRIVACY_FIELDS: FieldsByType = {
  Query: ["exportCustomer", "exportSession", "erasure", "erasures"],
  Mutation: ["redactTurn", "eraseCustomer", "eraseSession"],
  ...CONVERSATION_TYPES,
  Erasure: ALL,
  ExportPage: ALL,
  SessionExport: ALL,
};

const REPLAY_FIELDS: FieldsByType = {
  Mutation: ["startSession", "updateSession", "appendTurn"],
  ...CONVERSATION_TYPES,
};

const FIELDS = { Orchestrator: ORCHESTRATOR_FIELDS, Privacy: PRIVACY_FIELDS, Replay: REPLAY_FIELDS };

function isIdentity(principal: IPrincipal): principal is IIdentity & Construct {
  return Construct.isConstruct(principal) && "attachInlinePolicy" in principal;
}

/** A policy apart from the grantee's own, so that our reason for a wildcard excuses none of theirs. */
function policyOn(identity: IIdentity & Construct, id: string): Policy {
  const existing = identity.node.tryFindChild(id) as Policy | undefined;
  if (existing) return existing;
  const policy = new Policy(identity, id);
  identity.attachInlinePolicy(policy);
  acknowledge(
    policy,
    "IAM5",
    "Operations are granted by name. The wildcards are the fields of their results.",
  );
  return policy;
}

export function grantFields(api: GraphqlApi, grantee: IGrantable, caller: keyof typeof FIELDS): Grant {
  const principal = grantee.grantPrincipal;
  return Grant.addToPrincipal({
    grantee: isIdentity(principal) ? policyOn(principal, `${Names.uniqueId(api)}${caller}`) : grantee,
    actions: ["appsync:GraphQL"],
    resourceArns: Object.entries(FIELDS[caller]).flatMap(([type, fields]) =>
      fields.map((field) => `${api.arn}/types/${type}/fields/${field}`),
    ),
  });
}
