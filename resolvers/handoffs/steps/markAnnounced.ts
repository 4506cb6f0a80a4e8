// Takes a closed handoff out of the index, once its record is stored and its event is published.
// Until then the schedule finds it each minute and tries again, so an outage loses neither.

import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type UpdateItem, updateMeta } from "../../shared/dynamodb.js";
import { updateOf } from "../../shared/expressions.js";
import type { Recorded } from "../stash.js";

type Ctx = Step<WithMeta & Recorded>;

export function request(ctx: Ctx): UpdateItem {
  const meta = ctx.stash.meta;
  if (meta.handoff_queue !== "UNANNOUNCED" || !ctx.stash.isRecorded) skip(ctx, {});
  const isStillThis = {
    text: "handoff_queue = :queue AND handoff_rank = :rank",
    values: { ":queue": "UNANNOUNCED", ":rank": meta.handoff_rank ?? "" },
  };
  return updateMeta(meta, updateOf([], ["handoff_queue", "handoff_rank"]), [isStillThis]);
}

/** Ignores a failure, whose only effect is that the schedule publishes the event again. */
export function response(ctx: Ctx): Done {
  return give(ctx, {});
}
