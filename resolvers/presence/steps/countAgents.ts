import type { HandoffActions } from "../../../model/lambda-calls.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type Invoke, invoke } from "../../shared/lambda.js";
import type { Heartbeat, LastHeartbeat } from "../stash.js";

type Ctx = Step<Heartbeat & LastHeartbeat>;

/** Only when the agent has come or gone, so that a steady heartbeat costs no count. */
export function request(ctx: Ctx): Invoke {
  if (ctx.stash.wasAvailable === ctx.stash.heartbeat.available) skip(ctx, {});
  return invoke<HandoffActions>({ action: "countAgents", input: {} });
}

/** Ignores a failure: the heartbeat stands, and the schedule counts again within a minute. */
export function response(ctx: Ctx): Done {
  return give(ctx, {});
}
