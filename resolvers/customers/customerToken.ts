import type { CustomerToken, QueryCustomerTokenArgs } from "../../model/api.js";
import type { OwnedSession } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId, checkOwner } from "../shared/input.js";
import type { Signed } from "./steps/signToken.js";

export function request(ctx: Opening<QueryCustomerTokenArgs, OwnedSession>): Done {
  if (ctx.env.CUSTOMER_CHAT === "off") {
    fail({
      type: "InvalidInput",
      message: "customerToken needs a stack that is deployed with customerChat.",
    });
  }
  return give(ctx, { sessionId: checkId("sessionId", ctx.args.sessionId), owner: checkOwner(ctx.args) });
}

export function response(ctx: Closing<Signed>): CustomerToken {
  return ctx.stash.signed;
}
