import { runtime } from "@aws-appsync/utils";
import type { TurnItem } from "../../../model/items.js";
import { END, turnPrefix } from "../../../model/keys.js";
import { fitWindow } from "../../../model/window.js";
import type { Done, Step } from "../../shared/context.js";
import { keyRange, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import type { ContextStash } from "../stash.js";

type Ctx = Step<ContextStash, QueryResult<TurnItem>>;

export function request(ctx: Ctx): Query {
  if (!ctx.stash.found) runtime.earlyReturn({});
  const prefix = turnPrefix(ctx.stash.meta.generation);
  return {
    operation: "Query",
    query: keyRange(ctx.stash.meta.session_id, prefix, `${prefix}${END}`),
    scanIndexForward: false,
    consistentRead: ctx.stash.consistent,
    limit: ctx.stash.maxTurns,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const window = fitWindow(ctx.result.items, ctx.stash.summary, ctx.stash.maxTokens);
  ctx.stash.summary = window.summary;
  ctx.stash.turns = window.turns;
  return {};
}
