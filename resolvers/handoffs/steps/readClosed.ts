import type { ClosedPage, LambdaReply, PrivacyActions } from "../../../model/lambda-calls.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type Invoke, invoke, outputOf } from "../../shared/lambda.js";
import type { QueuePage, QueueRequest } from "../stash.js";

type Ctx = Step<QueueRequest, Partial<QueuePage>, LambdaReply<ClosedPage>>;

export function request(ctx: Ctx): Invoke {
  const stash = ctx.stash;
  if (stash.status !== "CLOSED") skip(ctx, {});
  const input = { limit: stash.limit, nextToken: stash.nextToken };
  return invoke<PrivacyActions>({ action: "closedHandoffs", input });
}

export function response(ctx: Ctx): Done {
  const page = outputOf(ctx);
  return give(ctx, { entries: page.entries, nextToken: page.nextToken });
}
