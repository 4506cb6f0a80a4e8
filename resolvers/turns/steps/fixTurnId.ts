// Records the turn id for a response id. The first attempt decides it, and every retry gets the
// same one.

import { util } from "@aws-appsync/utils";
import type { Failure } from "../../../model/errors.js";
import { type DedupItem, ITEM_VERSION } from "../../../model/items.js";
import { dedupKey } from "../../../model/keys.js";
import { isTimeRewound, rewindAwaiting } from "../../../model/rewinds.js";
import { itemTtl } from "../../../model/session.js";
import { makeTurnId, timeOf } from "../../../model/turn-id.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import type { UpdateItem } from "../../shared/dynamodb.js";
import { allOf, assignments, updateOf } from "../../shared/expressions.js";
import { conditionHeld, fail } from "../../shared/fail.js";
import { toAttributes } from "../../shared/values.js";
import { type Arrival, dateOf, whyNoNewTurn, whyRefused } from "../admission.js";
import type { Place } from "../stash.js";

type Ctx = Step<Arrival, Place, DedupItem & Required<Pick<DedupItem, "turn_id" | "base">>>;

const ID_OF_REDACTED: Failure = {
  type: "ResponseIdConflict",
  reason: "REDACTED",
  message: "This responseId named a message that was redacted, so it takes no text. Give new text a new id.",
};

export function request(ctx: Ctx): UpdateItem {
  const meta = ctx.stash.meta;
  const refusal = whyRefused(ctx.stash);
  const date = dateOf(ctx.stash);
  const turnId = makeTurnId(date, meta.turn_count, util.autoId());
  if (refusal?.reason === "REWOUND" && rewindAwaiting(meta, ctx.stash.header.response_id, date)) {
    // The turn is still refused, but by `reconcileTurn`, which first moves the waiting rewind's
    // start back to this message.
    skip(ctx, { generation: meta.generation, turnId, base: 0, isRewound: true, isRedacted: false });
  }
  if (refusal) fail(refusal);

  const proposal = {
    text: "turn_id = if_not_exists(turn_id, :id), #base = if_not_exists(#base, :base), #ttl = :ttl",
    values: {
      ":id": turnId,
      ":base": meta.turn_count,
      ":ttl": itemTtl(meta),
    },
  };
  const update: UpdateItem = {
    operation: "UpdateItem",
    key: toAttributes(dedupKey(meta.session_id, meta.generation, ctx.stash.header.response_id)),
    update: updateOf(assignments({ v: ITEM_VERSION }).concat([proposal]), []),
  };
  if (whyNoNewTurn(ctx.stash)) update.condition = allOf([{ text: "attribute_exists(turn_id)" }]);
  else if (ctx.stash.body.content || ctx.stash.body.attachments)
    update.condition = allOf([{ text: "attribute_exists(turn_id) OR attribute_not_exists(redacted)" }]);
  return update;
}

export function response(ctx: Ctx): Done {
  if (!conditionHeld(ctx)) fail(whyNoNewTurn(ctx.stash) ?? ID_OF_REDACTED);
  return give(ctx, {
    generation: ctx.stash.meta.generation,
    turnId: ctx.result.turn_id,
    base: ctx.result.base,
    isRewound: !!ctx.result.rewound || isTimeRewound(ctx.stash.meta, timeOf(ctx.result.turn_id)),
    isRedacted: !!ctx.result.redacted,
  });
}
