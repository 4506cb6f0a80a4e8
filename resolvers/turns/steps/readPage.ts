// A token names the last turn that was looked at. DynamoDB's own would not do: a page is cut again
// here, by role and by the size of its turns once they are unpacked.

import { digits } from "../../../model/digits.js";
import { BAD_TOKEN } from "../../../model/errors.js";
import type { TurnItem } from "../../../model/items.js";
import { END, turnIdOf, turnPrefix } from "../../../model/keys.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import { justAfter, justBefore, sortsAfter } from "../../../model/turn-id.js";
import { withinReplyLimit } from "../../../model/window.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { keyRange, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { fail, failIfUnavailable } from "../../shared/fail.js";
import { lastLookedAt } from "../../shared/paging.js";
import type { Page, PageRequest } from "../stash.js";

type Ctx = Step<PageRequest & WithMeta, Page, QueryResult<TurnItem>>;

/** How many more turns to read when only one role's will be kept. */
const ROLE_READ_FACTOR = 8;

/**
 * A token works only in the direction that it was made for, and only until the session is cleared.
 */
function tokenPrefix(stash: PageRequest & WithMeta): string {
  return `${stash.newestFirst ? "older" : "newer"}${digits(stash.meta.generation)}_`;
}

export function request(ctx: Ctx): Query {
  const stash = ctx.stash;
  let from = stash.after ? justAfter(stash.after) : "";
  let to = END;
  if (stash.token) {
    if (!stash.token.startsWith(tokenPrefix(stash))) fail(BAD_TOKEN);
    const lastSeen = stash.token.slice(tokenPrefix(stash).length);
    if (stash.newestFirst) to = justBefore(lastSeen);
    else if (sortsAfter(lastSeen, from)) from = justAfter(lastSeen);
  }
  if (sortsAfter(from, to)) skip(ctx, { turns: [], nextToken: null });

  const prefix = turnPrefix(stash.meta.generation);
  return {
    operation: "Query",
    query: keyRange(stash.sessionId, `${prefix}${from}`, `${prefix}${to}`),
    scanIndexForward: !stash.newestFirst,
    consistentRead: stash.consistent,
    // One more than the page tells whether another page follows.
    limit: (stash.limit + 1) * (stash.role ? ROLE_READ_FACTOR : 1),
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const stash = ctx.stash;
  const wanted = ctx.result.items.filter(
    (turn) => (!stash.role || turn.role === stash.role) && !isTurnRewound(stash.meta, turn),
  );
  const turns = withinReplyLimit(wanted.slice(0, stash.limit));
  const last = lastLookedAt(ctx.result, wanted, turns);
  return give(ctx, { turns, nextToken: last ? `${tokenPrefix(stash)}${turnIdOf(last)}` : null });
}
