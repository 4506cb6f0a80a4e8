// Checks a tool call against META as `countTurn` left it. If the call's message had lost the floor
// by then, or an agent had claimed the session, this step marks the stored call. If `countTurn`
// wrote nothing, as on a retry, this step only reads META.

import { marksFor, startsWork } from "../../../model/floor.js";
import type { StoredMeta } from "../../../model/items.js";
import { metaKey, turnKey } from "../../../model/keys.js";
import { givenOnly } from "../../../model/values.js";
import type { Reread, Written } from "../../sessions/stash.js";
import { requireLive } from "../../shared/access.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type GetItem, getItem, type UpdateItem } from "../../shared/dynamodb.js";
import { allOf, assignments, updateOf } from "../../shared/expressions.js";
import { conditionHeld } from "../../shared/fail.js";
import { toAttributes } from "../../shared/values.js";
import { sentTurn } from "../sent.js";
import type { NewTurn, Place, Stored } from "../stash.js";

type Ctx = Step<NewTurn & Place & Stored & Written, Reread & Pick<Stored, "turn">, StoredMeta | null>;

export function request(ctx: Ctx): GetItem | UpdateItem {
  const stash = ctx.stash;
  if (!stash.written) return getItem(metaKey(stash.sessionId));

  const sent = sentTurn(stash);
  const marks = marksFor(stash.written, sent);
  const isNew = (marks.superseded && !stash.turn.superseded) || (marks.withheld && !stash.turn.withheld);
  if (!isNew || !startsWork(sent)) skip(ctx, { meta: stash.written, contended: false, turn: stash.turn });
  return {
    operation: "UpdateItem",
    key: toAttributes(turnKey(stash.sessionId, stash.generation, stash.turnId)),
    update: updateOf(assignments(marks), []),
    condition: allOf([{ text: "attribute_exists(pk)" }]),
  };
}

export function response(ctx: Ctx): Done {
  const stash = ctx.stash;
  if (!stash.written) return give(ctx, { meta: requireLive(ctx), contended: true, turn: stash.turn });
  // The condition fails only if the turn has just been deleted, and then no prompt can show it
  // anyway.
  conditionHeld(ctx);
  const marks = givenOnly(marksFor(stash.written, sentTurn(stash)));
  return give(ctx, { meta: stash.written, contended: false, turn: { ...stash.turn, ...marks } });
}
