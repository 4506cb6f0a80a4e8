import type { QueryTurnArgs, Turn } from "../../model/api.js";
import type { Done, Field } from "../shared/context.js";
import { checkId } from "../shared/input.js";
import { toTurn } from "../shared/views.js";
import type { LookupStash } from "./stash.js";

type Ctx = Field<QueryTurnArgs, LookupStash>;

export function request(ctx: Ctx): Done {
  ctx.stash.sessionId = checkId("sessionId", ctx.args.sessionId);
  ctx.stash.responseId = checkId("responseId", ctx.args.responseId);
  ctx.stash.turns = [];
  return {};
}

export function response(ctx: Ctx): Turn | null {
  const turn = ctx.stash.turns[0];
  return turn ? toTurn(turn) : null;
}
