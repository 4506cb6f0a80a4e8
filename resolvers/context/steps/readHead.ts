// Reads META and the newest summary, its neighbour, in one query. A pipeline lists this step once
// for each try that it allows.

import { runtime } from "@aws-appsync/utils";
import { ANOTHER_CUSTOMERS_SESSION } from "../../../model/errors.js";
import type { Item, MetaItem, StoredMeta, SummaryItem } from "../../../model/items.js";
import { END, META, SUMMARY_PREFIX, summaryPrefix } from "../../../model/keys.js";
import { isLive, whyNotLive } from "../../../model/session.js";
import { requireReadable } from "../../shared/access.js";
import type { Done, Step } from "../../shared/context.js";
import { keyRange, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { fail, failIfUnavailable } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { ContextStash } from "../stash.js";

type Ctx = Step<ContextStash, QueryResult<Item>>;

export function request(ctx: Ctx): Query {
  const read = ctx.stash.headReads[0];
  if (ctx.stash.found || !read) return runtime.earlyReturn({});
  ctx.stash.headReads = ctx.stash.headReads.slice(1);
  return {
    operation: "Query",
    query: keyRange(read.sessionId, META, `${SUMMARY_PREFIX}${END}`),
    consistentRead: read.consistent,
    limit: 2,
  };
}

function accept(ctx: Ctx, meta: MetaItem): void {
  const asker = ctx.stash.customerId;
  if (asker && meta.customer_id && meta.customer_id !== asker) fail(ANOTHER_CUSTOMERS_SESSION);
  requireReadable(ctx, meta);

  const prefix = summaryPrefix(meta.generation);
  ctx.stash.summary = ctx.result.items.find((item) => item.sk.startsWith(prefix)) as SummaryItem | undefined;
  ctx.stash.meta = meta;
  ctx.stash.found = true;
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const meta = ctx.result.items.find((item) => item.sk === META) as StoredMeta | undefined;
  if (isLive(meta, now())) {
    if (!ctx.stash.resuming || meta.customer_id === ctx.stash.customerId) accept(ctx, meta);
  } else if (!ctx.stash.resuming && ctx.stash.headReads.length === 0) {
    fail(whyNotLive(meta));
  }
  return {};
}
