import type { Handoff, MutationReleaseHandoffArgs } from "../../model/api.js";
import { callerOf } from "../shared/caller.js";
import type { Done, Field } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId } from "../shared/input.js";
import { endAgentSubscriptions } from "../shared/subscriptions.js";
import { beginMove, finishMove } from "./move.js";
import type { MoveStash } from "./stash.js";

type Ctx = Field<MutationReleaseHandoffArgs, MoveStash>;

export function request(ctx: Ctx): Done {
  const outcome = ctx.args.outcome;
  if (callerOf(ctx).kind === "service" && outcome !== "ABANDONED") {
    fail({ type: "Unauthorized", message: "An orchestrator may release a handoff only as ABANDONED." });
  }
  beginMove(ctx, { kind: "release", handoffId: checkId("handoffId", ctx.args.handoffId), outcome });
  return {};
}

export function response(ctx: Ctx): Handoff {
  const handoff = finishMove(ctx);
  if (handoff.status === "CLOSED") endAgentSubscriptions({ sessionId: handoff.sessionId });
  return handoff;
}
