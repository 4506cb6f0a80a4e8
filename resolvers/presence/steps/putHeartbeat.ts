import { presenceKey } from "../../../model/presence.js";
import { type Done, give, type Step } from "../../shared/context.js";
import type { PutItem } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { toAttributes } from "../../shared/values.js";
import type { Heartbeat } from "../stash.js";

type Ctx = Step<Heartbeat>;

export function request(ctx: Ctx): PutItem {
  const heartbeat = ctx.stash.heartbeat;
  return {
    operation: "PutItem",
    key: toAttributes(presenceKey(heartbeat.agent_id)),
    attributeValues: toAttributes(heartbeat),
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  return give(ctx, {});
}
