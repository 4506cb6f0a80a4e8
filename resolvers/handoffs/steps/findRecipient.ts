import type { PresenceItem } from "../../../model/items.js";
import { isAvailable, presenceKey } from "../../../model/presence.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type GetItem, getItem } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { Moving } from "../move.js";

type Ctx = Step<Moving, Pick<Moving, "move">, PresenceItem | null>;

export function request(ctx: Ctx): GetItem {
  const move = ctx.stash.move;
  if (move.kind !== "transfer") skip(ctx, { move });
  return getItem(presenceKey(move.agentId));
}

/**
 * An agent who is away is not refused here but in `judge`, so that the retry of a transfer that was
 * already made still succeeds.
 */
export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const found = isAvailable(ctx.result, now()) ? { agentName: ctx.result.agent_name } : {};
  return give(ctx, { move: { ...ctx.stash.move, ...found } });
}
