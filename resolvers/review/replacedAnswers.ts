import type { QueryReplacedAnswersArgs, Turn } from "../../model/api.js";
import type { WithSessionId } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { checkId } from "../shared/input.js";
import { toTurn } from "../shared/views.js";
import type { Unpacked } from "../turns/stash.js";

export function request(ctx: Opening<QueryReplacedAnswersArgs, WithSessionId>): Done {
  return give(ctx, { sessionId: checkId("sessionId", ctx.args.sessionId) });
}

export function response(ctx: Closing<Unpacked>): Turn[] {
  return ctx.stash.turns.map((turn) => toTurn(turn)).reverse();
}
