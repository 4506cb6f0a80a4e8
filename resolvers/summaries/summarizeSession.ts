import type { MutationSummarizeSessionArgs, Summary } from "../../model/api.js";
import type { SummaryItem } from "../../model/items.js";
import type { LambdaReply, SummaryActions } from "../../model/lambda-calls.js";
import type { Field, Step } from "../shared/context.js";
import { checkId } from "../shared/input.js";
import { invoke, outputOf, type Invoke } from "../shared/lambda.js";
import { toSummary } from "../shared/views.js";

export function request(ctx: Field<MutationSummarizeSessionArgs, unknown>): Invoke {
  const sessionId = checkId("sessionId", ctx.args.sessionId);
  return invoke<SummaryActions>({ action: "summarize", input: { sessionId } });
}

export function response(ctx: Step<unknown, LambdaReply<SummaryItem | null>>): Summary | null {
  const summary = outputOf(ctx);
  return summary ? toSummary(summary) : null;
}
