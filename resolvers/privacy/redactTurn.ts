import type { MutationRedactTurnArgs, TurnEvent } from "../../model/api.js";
import type { Done, Field } from "../shared/context.js";
import { checkId, checkTurnId, requireSessionIdSelected } from "../shared/input.js";
import { toTurnEvent } from "../shared/views.js";
import type { RedactStash } from "./stash.js";

type Ctx = Field<MutationRedactTurnArgs, RedactStash>;

export function request(ctx: Ctx): Done {
  requireSessionIdSelected(ctx);
  ctx.stash.sessionId = checkId("sessionId", ctx.args.sessionId);
  ctx.stash.turnId = checkTurnId("turnId", ctx.args.turnId);
  return {};
}

export function response(ctx: Ctx): TurnEvent {
  // Never a duplicate, even when repeated: a subscriber must replace the copy that it holds.
  return toTurnEvent(ctx.stash.redacted.meta, ctx.stash.redacted.turn, false);
}
