import type { MutationAnnotateTurnArgs, TurnEvent } from "../../model/api.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { annotationsRule } from "../../model/rules.js";
import { toJson } from "../../model/values.js";
import { checkId, enforce, requireSessionIdSelected } from "../shared/input.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";
import { toTurnEvent } from "../shared/views.js";

type Ctx = LambdaUnit<MutationAnnotateTurnArgs, PrivacyActions["annotate"]["output"]>;

export function request(ctx: Ctx): Invoke {
  requireSessionIdSelected(ctx);
  enforce([annotationsRule(ctx.args.annotations)]);
  const input = {
    sessionId: checkId("sessionId", ctx.args.sessionId),
    responseId: checkId("responseId", ctx.args.responseId),
    json: toJson(ctx.args.annotations),
  };
  return invoke<PrivacyActions>({ action: "annotate", input });
}

export function response(ctx: Ctx): TurnEvent {
  const annotated = outputOf(ctx);
  // A duplicate, so that a subscriber who relays new turns does not relay this one again.
  return toTurnEvent(annotated.meta, annotated.turn, true);
}
