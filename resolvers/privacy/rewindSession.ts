import type { MutationRewindSessionArgs, TurnEvent } from "../../model/api.js";
import type { RewindPoint } from "../../model/lambda-calls.js";
import { rule } from "../../model/rules.js";
import { statusOf } from "../../model/session.js";
import { isGiven } from "../../model/values.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { checkId, checkTurnId, enforce, requireSessionIdSelected } from "../shared/input.js";
import type { PrivacyCall, Removal } from "./stash.js";

function checkPoint(args: MutationRewindSessionArgs): RewindPoint {
  const isOne = isGiven(args.fromTurnId) !== isGiven(args.fromResponseId);
  enforce([rule("fromTurnId or fromResponseId", "must be given, and not both", isOne)]);
  return isGiven(args.fromTurnId)
    ? { fromTurnId: checkTurnId("fromTurnId", args.fromTurnId) }
    : { fromResponseId: checkId("fromResponseId", args.fromResponseId ?? "") };
}

export function request(ctx: Opening<MutationRewindSessionArgs, PrivacyCall>): Done {
  requireSessionIdSelected(ctx);
  const sessionId = checkId("sessionId", ctx.args.sessionId);
  const input = { sessionId, ...checkPoint(ctx.args) };
  return give(ctx, { sessionId, call: { action: "rewind", input } });
}

export function response(ctx: Closing<Removal>): TurnEvent {
  const meta = ctx.stash.removal.meta;
  return {
    sessionId: meta.session_id,
    turn: null,
    turnCount: meta.turn_count,
    status: statusOf(meta),
    duplicate: false,
  };
}
