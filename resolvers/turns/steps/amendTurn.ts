import type { TurnItem } from "../../../model/items.js";
import { turnKey } from "../../../model/keys.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import type { UpdateItem } from "../../shared/dynamodb.js";
import { allOf, assignments, updateOf } from "../../shared/expressions.js";
import { conditionHeld } from "../../shared/fail.js";
import { toAttributes } from "../../shared/values.js";
import type { Amending, Found, Texts } from "../stash.js";

type Ctx = Step<Amending & WithMeta & Found, Texts, TurnItem>;

export function request(ctx: Ctx): UpdateItem {
  const stash = ctx.stash;
  if (!stash.foundTurnId) skip(ctx, { turns: [] });
  return {
    operation: "UpdateItem",
    key: toAttributes(turnKey(stash.sessionId, stash.meta.generation, stash.foundTurnId)),
    update: updateOf(assignments(stash.set), []),
    // A retry must not bring back what a redaction has removed.
    condition: allOf([{ text: "attribute_exists(pk) AND attribute_not_exists(redacted)" }]),
  };
}

export function response(ctx: Ctx): Done {
  return give(ctx, {
    turns: conditionHeld(ctx) && !isTurnRewound(ctx.stash.meta, ctx.result) ? [ctx.result] : [],
  });
}
