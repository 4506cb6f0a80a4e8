import type { Handoff, MutationClaimHandoffArgs } from "../../model/api.js";
import type { Done, Field } from "../shared/context.js";
import { setting } from "../shared/values.js";
import { beginMove, finishMove } from "./move.js";
import type { MoveStash } from "./stash.js";

type Ctx = Field<MutationClaimHandoffArgs, MoveStash>;

export function request(ctx: Ctx): Done {
  beginMove(ctx, { kind: "claim", idleAfterMs: setting(ctx, "CLAIM_IDLE_SECONDS") * 1000 });
  return {};
}

export function response(ctx: Ctx): Handoff {
  return finishMove(ctx);
}
