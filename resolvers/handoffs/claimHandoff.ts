import type { Handoff, MutationClaimHandoffArgs } from "../../model/api.js";
import type { Reread } from "../sessions/stash.js";
import type { Closing, Done, Opening } from "../shared/context.js";
import { setting } from "../shared/values.js";
import { beginMove, finishMove, type Moving } from "./move.js";

export function request(ctx: Opening<MutationClaimHandoffArgs, Moving>): Done {
  const idleAfterMs = setting(ctx, "CLAIM_IDLE_SECONDS") * 1000;
  return beginMove(ctx, { kind: "claim", idleAfterMs, region: ctx.env.REGION });
}

export function response(ctx: Closing<Moving & Reread>): Handoff {
  return finishMove(ctx);
}
