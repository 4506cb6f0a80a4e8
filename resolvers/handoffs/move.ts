// A "move" is any change of a handoff: a request, a claim, a transfer or a release. Their resolvers
// share these functions.

import type { Handoff } from "../../model/api.js";
import { unavailable } from "../../model/errors.js";
import type { HandoffState } from "../../model/items.js";
import type { Reread, WithSessionId } from "../sessions/stash.js";
import { callerOf } from "../shared/caller.js";
import { type Closing, type Common, type Done, give, type Opening } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId, requireSessionIdSelected } from "../shared/input.js";
import { endAgentSubscriptions } from "../shared/subscriptions.js";
import { now } from "../shared/values.js";
import { toHandoff } from "../shared/views.js";
import { handoffConflict, judge, type Move } from "./rules.js";

export interface Moving extends WithSessionId {
  readonly move: Move;
}

export function beginMove(ctx: Opening<WithSessionId, Moving>, move: Move): Done {
  requireSessionIdSelected(ctx);
  return give(ctx, { sessionId: checkId("sessionId", ctx.args.sessionId), move });
}

/**
 * The handoff as the move left it. A move that lost a race still succeeds if the winner made the
 * same move, as a retry does.
 */
export function requireMoved(ctx: Common & { readonly stash: Moving & Reread }): HandoffState {
  const stash = ctx.stash;
  const verdict = stash.contended ? judge(stash.meta, stash.move, callerOf(ctx), now()) : {};
  if (verdict.failure) fail(verdict.failure);
  if (verdict.next && stash.move.kind === "request") fail(unavailable("the handoff keeps changing"));
  if (verdict.next || !stash.meta.handoff)
    fail(handoffConflict("Someone else moved first. Read the session again."));
  return stash.meta.handoff;
}

export function finishMove(ctx: Closing<Moving & Reread>): Handoff {
  const handoff = requireMoved(ctx);
  if (handoff.status === "CLOSED") endAgentSubscriptions({ sessionId: ctx.stash.sessionId });
  return toHandoff(ctx.stash.meta, handoff);
}
