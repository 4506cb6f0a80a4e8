import type { SubscriptionOnTurnArgs } from "../../model/api.js";
import { callerOf } from "../shared/caller.js";
import type { Done, Field, SessionStash } from "../shared/context.js";
import { checkId } from "../shared/input.js";
import { deliverOnly, makeRevocable } from "../shared/subscriptions.js";

type Ctx = Field<SubscriptionOnTurnArgs, SessionStash>;

export function request(ctx: Ctx): Done {
  ctx.stash.sessionId = checkId("sessionId", ctx.args.sessionId);
  return {};
}

export function response(ctx: Ctx): null {
  const sessionId = ctx.stash.sessionId;
  deliverOnly(sessionId);
  if (callerOf(ctx).kind === "agent") makeRevocable({ sessionId, customerId: ctx.stash.meta.customer_id });
  return null;
}
