import { handlingSecondsOf, waitSecondsOf } from "../../../model/handoff-times.js";
import type { HandoffActions } from "../../../model/lambda-calls.js";
import { givenOnly } from "../../../model/values.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type Invoke, invokeLater } from "../../shared/lambda.js";
import { toDateTime } from "../../shared/views.js";
import type { Moving } from "../move.js";
import type { Moved } from "../stash.js";

type Ctx = Step<Moving & Moved & WithMeta>;

export function request(ctx: Ctx): Invoke {
  const meta = ctx.stash.meta;
  const before = ctx.stash.before;
  if (!before || !meta.handoff) skip(ctx, {});

  const news = givenOnly({
    waitSeconds: meta.handoff.status === "CLOSED" ? waitSecondsOf(meta.handoff) : undefined,
    handlingSeconds: handlingSecondsOf(meta.handoff),
    movedLine: before.handoff_queue === "WAITING" || meta.handoff_queue === "WAITING" ? true : undefined,
    extendedTo: meta.ttl > before.ttl ? toDateTime(meta.ttl * 1000) : undefined,
  });
  if (Object.keys(news).length === 0) skip(ctx, {});
  return invokeLater<HandoffActions>({ action: "record", input: { ...news, sessionId: meta.session_id } });
}

/**
 * Ignores a failure to send: the move is made, and a retry of the call would not send this again.
 */
export function response(ctx: Ctx): Done {
  return give(ctx, {});
}
