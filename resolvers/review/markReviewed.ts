import { util } from "@aws-appsync/utils";
import type { ListedSession, MutationMarkReviewedArgs } from "../../model/api.js";
import type { PrivacyActions, SessionRow } from "../../model/lambda-calls.js";
import { callerOf } from "../shared/caller.js";
import { checkId } from "../shared/input.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";
import { toListedSession } from "./views.js";

type Ctx = LambdaUnit<MutationMarkReviewedArgs, SessionRow>;

export function request(ctx: Ctx): Invoke {
  const args = ctx.args;
  const input = {
    sessionId: checkId("sessionId", args.sessionId),
    reviewer: callerOf(ctx).name,
    through: args.flaggedAt ? util.time.parseISO8601ToEpochMilliSeconds(args.flaggedAt) : undefined,
  };
  return invoke<PrivacyActions>({ action: "markReviewed", input });
}

export function response(ctx: Ctx): ListedSession {
  return toListedSession(outputOf(ctx));
}
