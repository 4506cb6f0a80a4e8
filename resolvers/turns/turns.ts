import type { QueryTurnsArgs, TurnPage } from "../../model/api.js";
import { TURN_ID_PATTERN } from "../../model/turn-id.js";
import type { Done, Field } from "../shared/context.js";
import { checkId, checkPageSize, checkToken, checkTurnId } from "../shared/input.js";
import { isGiven } from "../shared/values.js";
import { toTurn } from "../shared/views.js";
import type { PageStash } from "./stash.js";

type Ctx = Field<QueryTurnsArgs, PageStash>;

const DEFAULT_LIMIT = 50;

export function request(ctx: Ctx): Done {
  const args = ctx.args;
  ctx.stash.sessionId = checkId("sessionId", args.sessionId);
  ctx.stash.after = isGiven(args.after) ? checkTurnId("after", args.after) : undefined;
  ctx.stash.limit = checkPageSize("limit", args.limit ?? DEFAULT_LIMIT);
  ctx.stash.nextToken = checkToken(args.nextToken, `[a-z]+[0-9]+_${TURN_ID_PATTERN}`);
  ctx.stash.role = args.role ?? undefined;
  ctx.stash.newestFirst = args.newestFirst ?? false;
  ctx.stash.consistent = args.consistent ?? false;
  return {};
}

export function response(ctx: Ctx): TurnPage {
  return { items: ctx.stash.turns.map((turn) => toTurn(turn)), nextToken: ctx.stash.nextToken ?? null };
}
