import type { TurnItem } from "../../../model/items.js";
import { END, replacedPrefix } from "../../../model/keys.js";
import { MAX_PAGE_SIZE } from "../../../model/limits.js";
import { withinReplyLimit } from "../../../model/window.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { keyRange, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import type { Texts } from "../../turns/stash.js";

type Ctx = Step<WithMeta, Texts, QueryResult<TurnItem>>;

export function request(ctx: Ctx): Query {
  const meta = ctx.stash.meta;
  const prefix = replacedPrefix(meta.generation);
  return {
    operation: "Query",
    query: keyRange(meta.session_id, prefix, `${prefix}${END}`),
    scanIndexForward: false,
    limit: MAX_PAGE_SIZE,
    consistentRead: true,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  return give(ctx, { turns: withinReplyLimit(ctx.result.items) });
}
