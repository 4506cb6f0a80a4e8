import type { PresenceItem } from "../../../model/items.js";
import { isAvailable, presenceKey } from "../../../model/presence.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { type GetItem, getItem } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { Heartbeat, LastHeartbeat } from "../stash.js";

type Ctx = Step<Heartbeat, LastHeartbeat, PresenceItem | null>;

export function request(ctx: Ctx): GetItem {
  return getItem(presenceKey(ctx.stash.heartbeat.agent_id));
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  return give(ctx, { wasAvailable: isAvailable(ctx.result, now()) });
}
