import type { SubscriptionOnHandoffArgs } from "../../model/api.js";
import type { Field } from "../shared/context.js";
import { checkOptionalId } from "../shared/input.js";
import { deliverOnly } from "../shared/subscriptions.js";

type Ctx = Field<SubscriptionOnHandoffArgs, unknown>;

export function request(ctx: Ctx): { payload: null } {
  checkOptionalId("sessionId", ctx.args.sessionId);
  return { payload: null };
}

export function response(ctx: Ctx): null {
  deliverOnly(ctx.args.sessionId ?? undefined);
  return null;
}
