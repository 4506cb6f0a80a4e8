// The first attempt to name a response id decides its turn id, and every later one gets the same.

import { util } from "@aws-appsync/utils";
import { digits } from "../../../model/digits.js";
import {
  A_GUESTS_SESSION,
  ANOTHER_CUSTOMERS_SESSION,
  BEFORE_THE_CLEAR,
  invalidInput,
  type Failure,
} from "../../../model/errors.js";
import { ITEM_VERSION, type DedupItem } from "../../../model/items.js";
import { dedupKey } from "../../../model/keys.js";
import { MAX_TURNS_PER_SESSION } from "../../../model/limits.js";
import { makeTurnId } from "../../../model/turn-id.js";
import type { Done, Step } from "../../shared/context.js";
import type { UpdateItem } from "../../shared/dynamodb.js";
import { allOf, assignments, updateOf } from "../../shared/expressions.js";
import { conditionHeld, fail } from "../../shared/fail.js";
import { toAttributes } from "../../shared/values.js";
import type { AppendStash } from "../stash.js";

type Ctx = Step<AppendStash & { refusal?: Failure }, DedupItem>;

function requireOwner(stash: AppendStash, time: number): void {
  const owner = stash.meta.customer_id;
  if (stash.customerId && owner !== stash.customerId)
    fail(owner ? ANOTHER_CUSTOMERS_SESSION : A_GUESTS_SESSION);
  // A guest's queued turn can arrive after the sign-in, or after the customer's turn that started the session.
  const ownedSince = stash.meta.signed_in_at ?? stash.meta.created_at;
  if (stash.asGuest && owner && time >= ownedSince) fail(ANOTHER_CUSTOMERS_SESSION);
}

/** A retry of a turn that got in earlier is still let through, so that it can finish. */
function whyNoNewTurn(stash: AppendStash, time: number): Failure | undefined {
  const handoff = stash.meta.handoff;
  if (
    stash.header.role === "ASSISTANT" &&
    handoff?.status === "CLAIMED" &&
    time >= (handoff.claimed_at ?? 0)
  ) {
    return {
      type: "HandedOff",
      message: "A person has this conversation. The bot must wait for its release.",
    };
  }
  if (stash.meta.turn_count >= MAX_TURNS_PER_SESSION) {
    return invalidInput(
      "sessionId",
      `names a session with ${digits(MAX_TURNS_PER_SESSION)} turns. Start a new one`,
    );
  }
  return undefined;
}

export function request(ctx: Ctx): UpdateItem {
  const meta = ctx.stash.meta;
  const time = ctx.stash.createdAt ?? Math.max(ctx.stash.receivedAt, meta.updated_at, meta.cleared_at ?? 0);
  requireOwner(ctx.stash, time);
  if (time < (meta.cleared_at ?? 0)) fail(BEFORE_THE_CLEAR);
  ctx.stash.generation = meta.generation;
  ctx.stash.refusal = whyNoNewTurn(ctx.stash, time);

  const proposal = {
    text: "turn_id = if_not_exists(turn_id, :id), #base = if_not_exists(#base, :base), #ttl = :ttl",
    values: {
      ":id": makeTurnId(time, meta.turn_count, util.autoId()),
      ":base": meta.turn_count,
      ":ttl": meta.ttl,
    },
  };
  const update: UpdateItem = {
    operation: "UpdateItem",
    key: toAttributes(dedupKey(meta.session_id, meta.generation, ctx.stash.header.response_id)),
    update: updateOf(assignments({ v: ITEM_VERSION }).concat([proposal]), []),
  };
  if (ctx.stash.refusal) update.condition = allOf([{ text: "attribute_exists(pk)" }]);
  return update;
}

export function response(ctx: Ctx): Done {
  if (!conditionHeld(ctx) && ctx.stash.refusal) fail(ctx.stash.refusal);
  ctx.stash.turnId = ctx.result.turn_id;
  ctx.stash.base = ctx.result.base;
  return {};
}
