import type { CustomerIndexEntry } from "../../../model/items.js";
import { CUSTOMER_INDEX } from "../../../model/keys.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { MAX_ITEMS_TO_LOOP, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { allOf } from "../../shared/expressions.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { Candidates, Load } from "../stash.js";

type Ctx = Step<Load, Candidates, QueryResult<CustomerIndexEntry>>;

/**
 * The index can still list an erased session, so the next newest are tried too: one for each
 * `readHead` in the pipeline.
 */
const CANDIDATES = 3;

export function request(ctx: Ctx): Query {
  // No `limit`: DynamoDB applies it before the filter, so expired entries could hide a live one.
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
  // Sessions with turns come first, since just opening a page can start an empty one.
  const headReads = newestFirst
    .filter((entry) => entry.turn_count > 0)
    .concat(newestFirst.filter((entry) => entry.turn_count === 0))
    .slice(0, CANDIDATES)
    .map((entry) => ({ sessionId: entry.session_id, consistent: true }));
  return give(ctx, { headReads });
}
