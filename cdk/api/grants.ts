import { Names } from "aws-cdk-lib";
import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import { Grant, Policy, type IGrantable, type IIdentity, type IPrincipal } from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import { parentTypeOf } from "../../model/documents.js";
import { type Grantee, GRANTS } from "../../model/grants.js";
import { type IamField, OPERATIONS } from "../../model/operations.js";
import { acknowledge } from "../acknowledge.js";

/** Part of each policy's logical id. */
const POLICY_NAMES: Record<Grantee, string> = {
  orchestrator: "Orchestrator",
  privacy: "Privacy",
  replay: "Replay",
  schedule: "Schedule",
  stream: "Stream",
  exchange: "Exchange",
};

/** The caller's root fields by name, then every field of the types that they return. */
function pathsOf(caller: Grantee): string[] {
  const fields = (Object.keys(GRANTS) as IamField[]).filter((field) => GRANTS[field].includes(caller));
  const types = new Set(fields.flatMap((field) => OPERATIONS[field].types));
  return [
    ...fields.map((field) => `types/${parentTypeOf(field)}/fields/${field}`),
    ...[...types].map((type) => `types/${type}/fields/*`),
  ];
}

function isIdentity(principal: IPrincipal): principal is IIdentity & Construct {
  return Construct.isConstruct(principal) && "attachInlinePolicy" in principal;
}

/**
 * A policy separate from the grantee's own, so that our cdk-nag acknowledgement covers only our
 * wildcards.
 */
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

export function grantFields(api: GraphqlApi, grantee: IGrantable, caller: Grantee): Grant {
  const principal = grantee.grantPrincipal;
  return Grant.addToPrincipal({
    grantee: isIdentity(principal)
      ? policyOn(principal, `${Names.uniqueId(api)}${POLICY_NAMES[caller]}`)
      : grantee,
    actions: ["appsync:GraphQL"],
    resourceArns: pathsOf(caller).map((path) => `${api.arn}/${path}`),
  });
}
