import type { MutationPutSummaryArgs, Summary } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import type { SummaryItem } from "../../model/items.js";
import type { LambdaReply, SummaryActions } from "../../model/lambda-calls.js";
import { MAX_TURN_LENGTH } from "../../model/limits.js";
import type { Field, Step } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId, checkLength, checkTurnId } from "../shared/input.js";
import { invoke, outputOf, type Invoke } from "../shared/lambda.js";
import { toSummary } from "../shared/views.js";

export function request(ctx: Field<MutationPutSummaryArgs, unknown>): Invoke {
  const input = ctx.args.input;
  if (input.text.trim() === "") fail(invalidInput("text", "must not be blank"));
  return invoke<SummaryActions>({
    action: "put",
    input: {
      sessionId: checkId("sessionId", input.sessionId),
      text: checkLength("text", input.text, MAX_TURN_LENGTH),
      throughTurnId: checkTurnId("throughTurnId", input.throughTurnId),
    },
  });
}

export function response(ctx: Step<unknown, LambdaReply<SummaryItem>>): Summary {
  return toSummary(outputOf(ctx));
}
