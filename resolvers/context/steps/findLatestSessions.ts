import type { CustomerIndexEntry } from "../../../model/items.js";
import { CUSTOMER_INDEX } from "../../../model/keys.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { MAX_ITEMS_TO_LOOP, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { allOf } from "../../shared/expressions.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { Candidates, Load } from "../stash.js";

type Ctx = Step<Load, Candidates, QueryResult<CustomerIndexEntry>>;

/** The index can lag an erasure, so the runners-up are kept too: one for each `readHead` that follows. */
const CANDIDATES = 3;

export function request(ctx: Ctx): Query {
  // No limit: it would count the expired entries, and they could hide a live one.
  return {
    operation: "Query",
    index: CUSTOMER_INDEX,
    query: allOf([{ text: "customer_id = :customer", values: { ":customer": ctx.stash.customerId } }]),
    filter: allOf([{ text: "#ttl > :now", values: { ":now": Math.floor(now() / 1000) } }]),
    scanIndexForward: false,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const newestFirst = ctx.result.items.slice(0, MAX_ITEMS_TO_LOOP);
  // Opening a page can start a session that nobody ever writes in.
  const headReads = newestFirst
    .filter((entry) => entry.turn_count > 0)
    .concat(newestFirst.filter((entry) => entry.turn_count === 0))
    .slice(0, CANDIDATES)
    .map((entry) => ({ sessionId: entry.session_id, consistent: true }));
  return give(ctx, { headReads });
}
