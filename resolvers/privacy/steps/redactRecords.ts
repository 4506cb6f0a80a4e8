// Runs after `removeParts` has taken the reason off META, so that no record written from now on can
// copy it.

import type { LambdaReply, PrivacyActions } from "../../../model/lambda-calls.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, type Nothing, skip, type Step } from "../../shared/context.js";
import { type Invoke, invoke, outputOf } from "../../shared/lambda.js";
import type { PartsToRemove } from "../stash.js";

type Ctx = Step<PartsToRemove & WithMeta, Nothing, LambdaReply<null>>;

export function request(ctx: Ctx): Invoke {
  const stash = ctx.stash;
  const parts = stash.parts.filter((part) => part === "HANDOFF_REASON" || part === "RATING_COMMENT");
  if (!stash.meta.handoff || parts.length === 0) skip(ctx, {});
  const input = { sessionId: stash.sessionId, meta: stash.meta, parts };
  return invoke<PrivacyActions>({ action: "redactRecords", input });
}

export function response(ctx: Ctx): Done {
  outputOf(ctx);
  return give(ctx, {});
}
