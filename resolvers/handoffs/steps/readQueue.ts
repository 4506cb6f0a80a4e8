// Expired sessions stay in the index until DynamoDB deletes them, days later, and being the oldest
// they stand first in line. The pipeline repeats this step to read past them and fill the page.

import type { HandoffIndexEntry } from "../../../model/items.js";
import { HANDOFF_INDEX } from "../../../model/keys.js";
import { isExpired } from "../../../model/session.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { MAX_ITEMS_TO_LOOP, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { allOf } from "../../shared/expressions.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { lastLookedAt } from "../../shared/paging.js";
import { now } from "../../shared/values.js";
import type { QueuePage, QueueRequest } from "../stash.js";

type Ctx = Step<QueueRequest, Partial<QueuePage>, QueryResult<HandoffIndexEntry>>;

export function request(ctx: Ctx): Query {
  const stash = ctx.stash;
  if (stash.status === "CLOSED") skip(ctx, {});
  const isFirst = stash.reads === 0;
  if (!isFirst && (!stash.nextToken || stash.entries.length === stash.limit)) skip(ctx, {});

  const inQueue = { text: "handoff_queue = :status", values: { ":status": stash.status } };
  const unread = { text: "handoff_rank > :after", values: { ":after": stash.nextToken } };
  return {
    operation: "Query",
    index: HANDOFF_INDEX,
    query: allOf(stash.nextToken ? [inQueue, unread] : [inQueue]),
    limit: isFirst ? stash.limit + 1 : MAX_ITEMS_TO_LOOP,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const stash = ctx.stash;
  const time = now();
  const live = ctx.result.items.filter((entry) => !isExpired(entry, time));
  const taken = live.slice(0, stash.limit - stash.entries.length);
  return give(ctx, {
    entries: stash.entries.concat(taken),
    nextToken: lastLookedAt(ctx.result, live, taken)?.handoff_rank,
    reads: stash.reads + 1,
  });
}
