// For the schedule, which must not requeue a claim whose holder has come back since it looked.

import type { PresenceItem } from "../../../model/items.js";
import { isPresent, presenceKey } from "../../../model/presence.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type GetItem, getItem } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { Moving } from "../move.js";

type Ctx = Step<Moving & WithMeta, Pick<Moving, "move">, PresenceItem | null>;

export function request(ctx: Ctx): GetItem {
  const handoff = ctx.stash.meta.handoff;
  if (handoff?.status !== "CLAIMED" || !handoff.agent_id) skip(ctx, { move: ctx.stash.move });
  return getItem(presenceKey(handoff.agent_id));
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const found = { isHolderPresent: isPresent(ctx.result, now()) };
  return give(ctx, { move: { ...ctx.stash.move, ...found } });
}
