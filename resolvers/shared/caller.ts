import type { AppSyncIdentityCognito, AppSyncIdentityIAM } from "@aws-appsync/utils";
import type { TokenClaims } from "../../model/customer-token.js";
import { roleOf } from "../../model/groups.js";
import type { Common } from "./context.js";
import { fail } from "./fail.js";
import { isValidId } from "./input.js";

export interface Caller {
  /** A `service` signs with IAM. The others are people. */
  readonly kind: "service" | "agent" | "supervisor";
  readonly id: string;
  readonly name: string;
}

/** What a customer's token says, if the caller sent one. The authorizer has checked its signature, and nothing else. */
export function tokenOf(ctx: Common): TokenClaims | undefined {
  const identity = (ctx.identity ?? {}) as { resolverContext?: { claims?: string } };
  const claims = identity.resolverContext?.claims;
  return claims ? (JSON.parse(claims) as TokenClaims) : undefined;
}

/** Refuses anyone who is not a `Caller`, such as a customer with a token. */
export function callerOf(ctx: Common): Caller {
  const identity = (ctx.identity ?? {}) as Partial<AppSyncIdentityCognito & AppSyncIdentityIAM>;
  if (identity.userArn) return { kind: "service", id: identity.userArn, name: identity.userArn };

  const groups = { agents: ctx.env.AGENTS_GROUP ?? "", supervisors: ctx.env.SUPERVISORS_GROUP ?? "" };
  const role = roleOf(identity.groups ?? [], groups);
  if (!identity.sub || !role) {
    fail({ type: "Unauthorized", message: "The caller must sign with IAM, or be an agent or a supervisor." });
  }
  const name = (identity.claims as { name?: string } | undefined)?.name ?? "";
  return {
    kind: role,
    id: identity.sub,
    name: isValidId(name) ? name : (identity.username ?? identity.sub),
  };
}
