// Once an expired META is overwritten, nothing leads from its customer to the items that it left.
// So their purge is asked for first, and the session does not start if that fails.

import { runtime } from "@aws-appsync/utils";
import type { PrivacyActions } from "../../../model/lambda-calls.js";
import type { StartStash } from "../../sessions/stash.js";
import type { Done, Step } from "../../shared/context.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { invokeLater, type Invoke } from "../../shared/lambda.js";

type Ctx = Step<StartStash>;

export function request(ctx: Ctx): Invoke {
  if (!ctx.stash.expired) runtime.earlyReturn({});
  return invokeLater<PrivacyActions>({ action: "purgeReplaced", input: { sessionId: ctx.stash.sessionId } });
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  return {};
}
