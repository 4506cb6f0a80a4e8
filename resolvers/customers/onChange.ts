import type { SubscriptionOnChangeArgs } from "../../model/api.js";
import type { WithMeta, WithSessionId } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId } from "../shared/input.js";
import { deliverOnly } from "../shared/subscriptions.js";

export function request(ctx: Opening<SubscriptionOnChangeArgs, WithSessionId>): Done {
  // Accepting it would leave the browser waiting for signals that never come.
  if (ctx.env.CUSTOMER_CHAT !== "live") {
    fail({ type: "InvalidInput", message: "onChange works only in the home Region. Poll updates instead." });
  }
  return give(ctx, { sessionId: checkId("sessionId", ctx.args.sessionId) });
}

export function response(ctx: Closing<WithSessionId & WithMeta>): null {
  deliverOnly(ctx.stash.sessionId);
  return null;
}
