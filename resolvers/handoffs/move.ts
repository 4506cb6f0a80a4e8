// The two ends of a move, which requesting, claiming and releasing share.

import type { Handoff } from "../../model/api.js";
import { callerOf } from "../shared/caller.js";
import type { Field } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId, requireSessionIdSelected } from "../shared/input.js";
import { now } from "../shared/values.js";
import { toHandoff } from "../shared/views.js";
import { handoffConflict, judge, type Move } from "./rules.js";
import type { MoveStash } from "./stash.js";

type Ctx = Field<{ readonly sessionId: string }, MoveStash>;

export function beginMove(ctx: Ctx, move: Move): void {
  requireSessionIdSelected(ctx);
  ctx.stash.sessionId = checkId("sessionId", ctx.args.sessionId);
  ctx.stash.move = move;
}

/** A move that lost a race still succeeds if the winner was a copy of it. */
export function finishMove(ctx: Ctx): Handoff {
  const meta = ctx.stash.meta;
  const verdict = ctx.stash.contended ? judge(meta, ctx.stash.move, callerOf(ctx), now()) : {};
  if (verdict.failure) fail(verdict.failure);
  if (verdict.next || !meta.handoff)
    fail(handoffConflict("Someone else moved first. Read the session again."));
  return toHandoff(meta, meta.handoff);
}
