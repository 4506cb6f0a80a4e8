import type { Agent, MutationSetPresenceArgs } from "../../model/api.js";
import { ITEM_VERSION } from "../../model/items.js";
import { PRESENCE_SECONDS, presenceKey } from "../../model/presence.js";
import { callerOf } from "../shared/caller.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { now } from "../shared/values.js";
import { toAgent } from "../shared/views.js";
import type { Heartbeat } from "./stash.js";

export function request(ctx: Opening<MutationSetPresenceArgs, Heartbeat>): Done {
  const caller = callerOf(ctx);
  return give(ctx, {
    heartbeat: {
      v: ITEM_VERSION,
      ttl: Math.ceil(now() / 1000) + PRESENCE_SECONDS,
      agent_id: caller.id,
      agent_name: caller.name,
      available: ctx.args.available,
      seen_at: now(),
    },
  });
}

export function response(ctx: Closing<Heartbeat>): Agent {
  return toAgent({ ...ctx.stash.heartbeat, ...presenceKey(ctx.stash.heartbeat.agent_id) });
}
