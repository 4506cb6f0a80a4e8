import { util } from "@aws-appsync/utils";
import { type Failure, unavailable } from "../../model/errors.js";
import type { Common } from "./context.js";

export function fail(failure: Failure): never {
  const info = failure.reason ? { ...(failure.info ?? {}), reason: failure.reason } : failure.info;
  util.error(failure.message, failure.type, null, info ?? null);
}

/** Passes on the error's type alone: a data source's message can quote the request. */
export function failIfUnavailable(ctx: Common): void {
  if (ctx.error) fail(unavailable(ctx.error.type));
}

/** For a conditional write: whether it was made. Any other error ends the request. */
export function conditionHeld(ctx: Common): boolean {
  if (ctx.error?.type === "DynamoDB:ConditionalCheckFailedException") return false;
  failIfUnavailable(ctx);
  return true;
}
