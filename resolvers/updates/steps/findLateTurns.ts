// Looks behind the cursor for the turns that `readNewTurns` found missing. It runs twice: a short way, since a
// turn is seldom late by more than a place or two, and then as far as one query goes.

import { stepBack } from "../../../model/cursor.js";
import type { TurnItem } from "../../../model/items.js";
import { turnIdOf, turnPrefix } from "../../../model/keys.js";
import { MAX_PAGE_SIZE } from "../../../model/limits.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import type { WithMeta, WithSessionId } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { keyRange, MAX_ITEMS_TO_LOOP, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import type { LookedBack, NewTurns } from "../stash.js";

type Needs = WithSessionId & WithMeta & NewTurns & Partial<LookedBack>;
type Ctx = Step<Needs, LookedBack, QueryResult<TurnItem>>;

const SHORT_WAY = 10;
/** These ids and a page of the turns ahead must together fit in one APPSYNC_JS loop. */
const LONG_WAY = MAX_ITEMS_TO_LOOP - MAX_PAGE_SIZE;

export function request(ctx: Ctx): Query {
  const stash = ctx.stash;
  if (stash.cursor || stash.earlier)
    skip(ctx, { hasLookedBack: !!stash.hasLookedBack, earlier: stash.earlier });
  const prefix = turnPrefix(stash.meta.generation);
  return {
    operation: "Query",
    query: keyRange(stash.sessionId, prefix, `${prefix}${stash.reading.from.turnId}`),
    consistentRead: true,
    scanIndexForward: false,
    limit: stash.hasLookedBack ? LONG_WAY : SHORT_WAY,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const stash = ctx.stash;
  const behind = ctx.result.items
    .filter((turn) => !isTurnRewound(stash.meta, turn))
    .map((turn) => turnIdOf(turn));
  return give(ctx, {
    hasLookedBack: true,
    earlier: stepBack(stash.reading.from, stash.meta, stash.turnIds, behind),
  });
}
