// The function checks the input, with the client's own checks.

import type { BegunExchange, MutationBeginExchangeArgs } from "../../model/api.js";
import type { ExchangeActions } from "../../model/lambda-calls.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";
import { checkSize } from "./size.js";

type Ctx = LambdaUnit<MutationBeginExchangeArgs, BegunExchange>;

export function request(ctx: Ctx): Invoke {
  checkSize(ctx.args.input);
  return invoke<ExchangeActions>({ action: "begin", input: ctx.args.input });
}

export function response(ctx: Ctx): BegunExchange {
  return outputOf(ctx);
}
