import type { CustomerToken } from "../../../model/api.js";
import { scopeOf } from "../../../model/customer-token.js";
import type { LambdaReply, TokenActions } from "../../../model/lambda-calls.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { type Invoke, invoke, outputOf } from "../../shared/lambda.js";

export interface Signed {
  readonly signed: CustomerToken;
}

type Ctx = Step<WithMeta, Signed, LambdaReply<CustomerToken>>;

export function request(ctx: Ctx): Invoke {
  return invoke<TokenActions>({ action: "sign", input: scopeOf(ctx.stash.meta) });
}

export function response(ctx: Ctx): Done {
  return give(ctx, { signed: outputOf(ctx) });
}
