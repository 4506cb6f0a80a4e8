// Announces the close of an expired session's handoff, just before a new session overwrites its
// META. After that the schedule could not find the handoff.

import type { Predecessor, WithSessionId } from "../../sessions/stash.js";
import { type Done, type Nothing, skip, type Step } from "../../shared/context.js";
import { putEvent, type PutEvents, type PutEventsResult, requirePublished } from "../bus.js";

type Ctx = Step<WithSessionId & Predecessor, Nothing, PutEventsResult>;

export function request(ctx: Ctx): PutEvents {
  const expired = ctx.stash.expired;
  if (!expired || expired.erased_at !== undefined) skip(ctx, {});
  const handoff = expired.handoff;
  if (!handoff || (handoff.status === "CLOSED" && expired.handoff_queue !== "UNANNOUNCED")) skip(ctx, {});
  const outcome = handoff.status === "CLOSED" ? handoff.outcome : "EXPIRED";
  return putEvent("HandoffClosed", { sessionId: ctx.stash.sessionId, handoffId: handoff.id, outcome });
}

export function response(ctx: Ctx): Done {
  return requirePublished(ctx);
}
