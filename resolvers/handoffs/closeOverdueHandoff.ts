import type { Handoff, MutationCloseOverdueHandoffArgs } from "../../model/api.js";
import { isExpired } from "../../model/session.js";
import type { Reread } from "../sessions/stash.js";
import type { Closing, Done, Opening } from "../shared/context.js";
import { checkId } from "../shared/input.js";
import { now, setting } from "../shared/values.js";
import { beginMove, finishMove, type Moving } from "./move.js";

export function request(ctx: Opening<MutationCloseOverdueHandoffArgs, Moving>): Done {
  const handoffId = checkId("handoffId", ctx.args.handoffId);
  return beginMove(ctx, {
    kind: "overdue",
    handoffId,
    timeoutSeconds: setting(ctx, "HANDOFF_TIMEOUT_SECONDS"),
  });
}

/**
 * Every agent's console gets this result through `onHandoff`, so an expired session's reason and
 * customer are left out.
 */
export function response(ctx: Closing<Moving & Reread>): Handoff {
  const handoff = finishMove(ctx);
  return isExpired(ctx.stash.meta, now()) ? { ...handoff, reason: null, customerId: null } : handoff;
}
