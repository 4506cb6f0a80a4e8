import type { HandoffState } from "../../../model/items.js";
import type { LambdaReply, PrivacyActions } from "../../../model/lambda-calls.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { type Invoke, invoke, outputOf } from "../../shared/lambda.js";
import type { Rated, Rating } from "../stash.js";

type Ctx = Step<Rating & WithMeta, Rated, LambdaReply<HandoffState>>;

export function request(ctx: Ctx): Invoke {
  const { sessionId, meta, handoffId, rating, comment } = ctx.stash;
  return invoke<PrivacyActions>({
    action: "rateHandoff",
    input: { sessionId, meta, handoffId, rating, comment },
  });
}

export function response(ctx: Ctx): Done {
  return give(ctx, { rated: outputOf(ctx) });
}
