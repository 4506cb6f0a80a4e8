// Runs twice. The second time reads from further back, and only if the first found that it had missed a turn.

import { advance, type Reading, readingAfter, startOver } from "../../../model/cursor.js";
import { isForCustomer } from "../../../model/customer-view.js";
import { awaitsVerdict } from "../../../model/floor.js";
import type { TurnItem } from "../../../model/items.js";
import { END, turnIdOf, turnPrefix } from "../../../model/keys.js";
import { MAX_PAGE_SIZE } from "../../../model/limits.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import { justAfter } from "../../../model/turn-id.js";
import { withinReplyLimit } from "../../../model/window.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { keyRange, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import type { LookedBack, NewTurns, UpdatesRequest } from "../stash.js";

type Needs = UpdatesRequest & WithMeta & Partial<NewTurns & LookedBack>;
type Ctx = Step<Needs, NewTurns, QueryResult<TurnItem>>;

function readingOf(stash: Needs): Reading {
  if (!stash.hasLookedBack) return readingAfter(stash.after, stash.meta);
  return stash.earlier ?? startOver(stash.meta);
}

export function request(ctx: Ctx): Query {
  const stash = ctx.stash;
  if (stash.cursor) {
    const first = stash as NewTurns;
    skip(ctx, {
      reading: first.reading,
      turnIds: first.turnIds,
      turns: first.turns,
      cursor: first.cursor,
      more: first.more,
    });
  }

  const prefix = turnPrefix(stash.meta.generation);
  const turnId = readingOf(stash).from.turnId;
  return {
    operation: "Query",
    query: keyRange(stash.sessionId, `${prefix}${turnId ? justAfter(turnId) : ""}`, `${prefix}${END}`),
    consistentRead: true,
    limit: MAX_PAGE_SIZE + 1,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const meta = ctx.stash.meta;
  const reading = readingOf(ctx.stash);
  const read = withinReplyLimit(ctx.result.items.slice(0, MAX_PAGE_SIZE));
  const more = read.length > 0 && (read.length < ctx.result.items.length || !!ctx.result.nextToken);
  const turnIds = read.map((turn) => turnIdOf(turn));
  return give(ctx, {
    reading,
    turnIds,
    // The cursor may pass a turn that awaits its count: once counted, it comes as a late turn does.
    turns: read.filter(
      (turn) => isForCustomer(turn) && !awaitsVerdict(meta, turn) && !isTurnRewound(meta, turn),
    ),
    cursor: advance(reading.from, meta, turnIds, more),
    more,
  });
}
