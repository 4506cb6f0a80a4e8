// If the turn is already there and equal apart from `equalsIgnore`, AppSync reports success and
// returns the stored item, whose nonce is then another attempt's.

import { util } from "@aws-appsync/utils";
import { isUnseen } from "../../../model/floor.js";
import { ITEM_VERSION, type TurnItem } from "../../../model/items.js";
import { turnKey } from "../../../model/keys.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import { itemTtl } from "../../../model/session.js";
import { timeOf } from "../../../model/turn-id.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import type { PutItem } from "../../shared/dynamodb.js";
import { conditionHeld } from "../../shared/fail.js";
import { type Attributes, toAttributes } from "../../shared/values.js";
import { markedHeader, sentTurn } from "../sent.js";
import type { NewTurn, Place, Put, WithPacked } from "../stash.js";

type Ctx = Step<NewTurn & WithMeta & WithPacked & Place, Put, TurnItem>;

/**
 * A turn that is stored already redacted. No summary can have quoted it, so its `redaction` is the
 * lowest number.
 */
const REDACTED = { redacted: true, redaction: 0, bytes: 2, tokens: 0 };

function storedBody(stash: NewTurn & WithPacked & Place): Attributes {
  if (stash.isRedacted) return toAttributes(REDACTED);
  if (!stash.packed) return toAttributes(stash.body);
  return {
    packed: util.dynamodb.toBinary(stash.packed.packed),
    digest: util.dynamodb.toString(stash.packed.digest),
  };
}

export function request(ctx: Ctx): PutItem {
  const stash = ctx.stash;
  if (stash.isRewound) skip(ctx, { put: undefined });
  // The last rewind before the turn's own time, not before its arrival. A rewind that still waits
  // for a queued message must be able to remove the turns that were queued after that message.
  const after_rewind = [...(stash.meta.rewinds ?? [])].find((each) => each.at < timeOf(stash.turnId))?.serial;
  const header = toAttributes({
    ...markedHeader(stash),
    v: ITEM_VERSION,
    ttl: itemTtl(stash.meta),
    after_rewind,
    unseen: isUnseen(sentTurn(stash)) ? true : undefined,
  });
  return {
    operation: "PutItem",
    key: toAttributes(turnKey(stash.sessionId, stash.generation, stash.turnId)),
    attributeValues: Object.assign(header, storedBody(stash)),
    condition: {
      expression: "attribute_not_exists(pk)",
      equalsIgnore: [
        "nonce",
        "packed",
        "bytes",
        "tokens",
        "v",
        "after_rewind",
        "unseen",
        "annotations",
        "paused_calls",
        "refused_files",
        "model_usage",
        "trace_id",
      ],
    },
  };
}

export function response(ctx: Ctx): Done {
  if (!conditionHeld(ctx) || isTurnRewound(ctx.stash.meta, ctx.result)) return give(ctx, { put: undefined });
  const created = ctx.result.nonce === ctx.stash.header.nonce;
  const body = ctx.stash.isRedacted ? {} : ctx.stash.body;
  return give(ctx, { put: { turn: { ...ctx.result, ...body }, created } });
}
