import type { AppSyncIdentityCognito, AppSyncIdentityIAM } from "@aws-appsync/utils";
import { SUPERVISORS_GROUP } from "../../model/groups.js";
import type { Step } from "./context.js";
import { isValidId } from "./input.js";

export interface Caller {
  /** A `service` signs with IAM. The others are people, whom the schema has admitted by group. */
  readonly kind: "service" | "agent" | "supervisor";
  readonly id: string;
  readonly name: string;
}

export function callerOf(ctx: Pick<Step<unknown>, "identity">): Caller {
  const person = ctx.identity as AppSyncIdentityCognito;
  if (!person.sub) {
    const arn = (ctx.identity as AppSyncIdentityIAM).userArn;
    return { kind: "service", id: arn, name: arn };
  }
  const name = (person.claims as { name?: string }).name ?? "";
  return {
    kind: (person.groups ?? []).indexOf(SUPERVISORS_GROUP) >= 0 ? "supervisor" : "agent",
    id: person.sub,
    name: isValidId(name) ? name : person.username,
  };
}
