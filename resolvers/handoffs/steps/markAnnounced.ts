// Until this step, the schedule finds the handoff again each minute. So its event and its record outlast an outage.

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

/** If it failed, the event is only published again. */
export function response(ctx: Ctx): Done {
  return give(ctx, {});
}
