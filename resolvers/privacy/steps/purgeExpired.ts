// A customer's erasure finds a session through its META, so once an expired META is overwritten,
// nothing leads to the old session's items. Their purge is therefore requested first, and the new
// session does not start if that request fails.

import type { PrivacyActions } from "../../../model/lambda-calls.js";
import type { Predecessor, WithSessionId } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { type Invoke, invokeLater } from "../../shared/lambda.js";

type Ctx = Step<WithSessionId & Predecessor>;

export function request(ctx: Ctx): Invoke {
  if (!ctx.stash.expired) skip(ctx, {});
  return invokeLater<PrivacyActions>({ action: "purgeReplaced", input: { sessionId: ctx.stash.sessionId } });
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  return give(ctx, {});
}
