import { runtime } from "@aws-appsync/utils";
import type { TurnItem } from "../../../model/items.js";
import { turnKey } from "../../../model/keys.js";
import type { Done, Step } from "../../shared/context.js";
import { getItem, type GetItem } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import type { LookupStash } from "../stash.js";

type Ctx = Step<LookupStash, TurnItem | null>;

export function request(ctx: Ctx): GetItem {
  if (!ctx.stash.turnId) return runtime.earlyReturn({});
  return getItem(turnKey(ctx.stash.sessionId, ctx.stash.meta.generation, ctx.stash.turnId));
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  if (ctx.result) ctx.stash.turns = [ctx.result];
  return {};
}
