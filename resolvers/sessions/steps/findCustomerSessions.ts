// The index is read past `limit`, because expired sessions linger in it and would otherwise leave
// empty pages. A token is `<updated_at>.<session id>` of the last entry that was looked at.

import type { CustomerIndexEntry } from "../../../model/items.js";
import { CUSTOMER_INDEX } from "../../../model/keys.js";
import { isExpired } from "../../../model/session.js";
import { sortableTime, timeOf } from "../../../model/turn-id.js";
import { type Done, give, type Step } from "../../shared/context.js";
import type { Query, QueryResult } from "../../shared/dynamodb.js";
import { allOf } from "../../shared/expressions.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { lastLookedAt } from "../../shared/paging.js";
import { now } from "../../shared/values.js";
import type { CustomerListing, CustomerPage } from "../stash.js";

type Ctx = Step<CustomerListing, CustomerPage, QueryResult<CustomerIndexEntry>>;

const ENTRIES_PER_READ = 500;

function tokenOf(entry: CustomerIndexEntry): string {
  return `${sortableTime(entry.updated_at)}.${entry.session_id}`;
}

export function request(ctx: Ctx): Query {
  const token = ctx.stash.token;
  const ofCustomer = { text: "customer_id = :customer", values: { ":customer": ctx.stash.customerId } };
  const unread = token ? [{ text: "updated_at <= :from", values: { ":from": timeOf(token) } }] : [];
  return {
    operation: "Query",
    index: CUSTOMER_INDEX,
    query: allOf([ofCustomer, ...unread]),
    scanIndexForward: false,
    limit: ENTRIES_PER_READ,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const time = now();
  const entries = ctx.result.items;
  const unseen = entries.slice(entries.findIndex((entry) => tokenOf(entry) === ctx.stash.token) + 1);
  const live = unseen.filter((entry) => !isExpired(entry, time));
  const page = live.slice(0, ctx.stash.limit);
  const last = lastLookedAt(ctx.result, live, page);
  return give(ctx, { entries: page, nextToken: last ? tokenOf(last) : null });
}
