// The function checks the input, with the client's own checks.

import type { MutationSaveReplyArgs, SavedReply } from "../../model/api.js";
import type { ExchangeActions } from "../../model/lambda-calls.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";
import { checkSize } from "./size.js";

type Ctx = LambdaUnit<MutationSaveReplyArgs, SavedReply>;

export function request(ctx: Ctx): Invoke {
  checkSize(ctx.args.input);
  return invoke<ExchangeActions>({ action: "save", input: ctx.args.input });
}

export function response(ctx: Ctx): SavedReply {
  return outputOf(ctx);
}
