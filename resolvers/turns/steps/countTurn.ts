// Counts the turn once, however many attempts get here: META remembers the last few turns that it
// counted. The same update moves the floor, so of a tool call and a new message, one is always
// counted first.

import { changeOfFloor, takesFloorLate } from "../../../model/floor.js";
import type { MetaItem } from "../../../model/items.js";
import { tailOf, timeOf } from "../../../model/turn-id.js";
import { givenOnly } from "../../../model/values.js";
import type { WithMeta, Written } from "../../sessions/stash.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { type UpdateItem, updateMeta, writtenMeta } from "../../shared/dynamodb.js";
import { assignments, type Clause, NOTE_MOVE, updateOf } from "../../shared/expressions.js";
import { sentTurn } from "../sent.js";
import type { Lateness, NewTurn, Place, Stored } from "../stash.js";

type Needs = NewTurn & WithMeta & Place & Stored;
type Ctx = Step<Needs, Written & Lateness, MetaItem>;

function isLate(stash: Needs): boolean {
  return timeOf(stash.turnId) < (stash.meta.last_turn_at ?? 0);
}

function isAsRead(rewind: string, serial: number | undefined): string {
  return serial ? `${rewind}.serial = :serial` : `attribute_not_exists(${rewind})`;
}

/**
 * The condition that no rewind has come since META was read, or only one that keeps this turn. A
 * rewind recounts the turns and refills `recent`, so a turn that it has counted is not counted
 * again.
 */
function notRewoundSince(stash: Needs): Clause {
  const serial = stash.meta.rewinds?.[0]?.serial;
  return {
    text: `(${isAsRead("rewinds[0]", serial)} OR (${isAsRead("rewinds[1]", serial)} AND rewinds[0].from_turn_id > :turn))`,
    values: givenOnly({ ":serial": serial, ":turn": stash.turnId }),
  };
}

function notYetCounted(stash: Needs): Clause[] {
  const sameGeneration = { text: "generation = :generation", values: { ":generation": stash.generation } };
  const notRecent = { text: "NOT contains(recent, :counted)", values: { ":counted": tailOf(stash.turnId) } };
  if (stash.created) return [sameGeneration, notRecent];

  // Once this many later turns have been counted, `recent` may no longer list this one, so a retry
  // assumes that it was counted.
  const horizon = stash.base + stash.meta.recent.length;
  return [sameGeneration, notRecent, { text: "turn_count < :horizon", values: { ":horizon": horizon } }];
}

function windowGrowth(stash: Needs): Clause[] {
  if (!stash.highMark && !stash.meta.stable_window) return [];
  const growth = {
    text: "window_tokens = if_not_exists(window_tokens, :none) + :tokens",
    values: { ":none": 0, ":tokens": stash.header.tokens },
  };
  return assignments({ stable_window: stash.highMark }).concat([growth]);
}

/** Gives the floor to a message that was counted earlier, without counting it again. */
function takeFloor(stash: Needs): UpdateItem {
  const stillUnbegun = { text: "unbegun = :message", values: { ":message": stash.header.response_id } };
  const update = updateOf(assignments({ floor: stash.header.response_id }).concat([NOTE_MOVE]), ["unbegun"]);
  return updateMeta(stash.meta, update, [stillUnbegun]);
}

export function request(ctx: Ctx): UpdateItem {
  const stash = ctx.stash;
  if (takesFloorLate(stash.meta, sentTurn(stash))) return takeFloor(stash);
  const time = timeOf(stash.turnId);
  const isCurrent = time >= stash.meta.updated_at;

  // An index past the end of a list appends.
  const count = {
    text: "turn_count = turn_count + :one, recent[99] = :tail",
    values: { ":one": 1, ":tail": tailOf(stash.turnId) },
  };
  const floor = changeOfFloor(stash.meta, sentTurn(stash), time);
  const activity = assignments({
    ...floor.set,
    updated_at: isCurrent ? time : undefined,
    page_context:
      isCurrent && time > (stash.meta.page_context_redacted_at ?? 0) ? stash.pageContext : undefined,
    last_turn_at: isLate(stash) ? undefined : time,
    replied_at: stash.isReply ? time : undefined,
  });
  const conditions = [notRewoundSince(stash), ...notYetCounted(stash)];
  return updateMeta(
    stash.meta,
    updateOf(activity.concat(floor.moves ? [NOTE_MOVE, count] : [count]).concat(windowGrowth(stash)), [
      "recent[0]",
      ...floor.remove,
    ]),
    conditions,
  );
}

export function response(ctx: Ctx): Done {
  const stash = ctx.stash;
  const wasCounted = takesFloorLate(stash.meta, sentTurn(stash));
  return give(ctx, { written: writtenMeta(ctx), late: !wasCounted && isLate(stash) });
}
