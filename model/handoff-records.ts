// A closed handoff is copied from META to an item of its own, where the next handoff cannot replace it.

import { rankOf } from "./handoff-rank.js";
import { type HandoffRecord, type HandoffState, ITEM_VERSION, type MetaItem } from "./items.js";
import { handoffKey } from "./keys.js";
import { itemTtl } from "./session.js";
import { givenOnly } from "./values.js";

/**
 * The record for META's handoff, if that is closed. The table may not hold it yet, since releases
 * before 2.0 wrote no records.
 */
export function latestRecordOf(meta: MetaItem): HandoffRecord | undefined {
  const handoff = meta.handoff;
  if (handoff?.status !== "CLOSED") return undefined;
  return {
    ...handoffKey(meta, handoff),
    v: ITEM_VERSION,
    ttl: itemTtl(meta),
    session_id: meta.session_id,
    handoff: givenOnly({ ...handoff, earlier: undefined }),
    handoff_queue: "CLOSED",
    handoff_rank: rankOf(handoff),
  };
}

/**
 * The agent or supervisor who closed the handoff. Undefined if an orchestrator did (its id is an
 * ARN), or the schedule.
 */
export function closerIdOf(handoff: HandoffState): string | undefined {
  const id = handoff.status === "CLOSED" ? handoff.released_by : undefined;
  return id && !id.startsWith("arn:") ? id : undefined;
}

export function closerNameOf(handoff: HandoffState): string | undefined {
  const id = closerIdOf(handoff);
  return id && id === handoff.agent_id ? handoff.agent_name : handoff.closer_name;
}

/**
 * Whether to ask the customer for a rating: a person closed the handoff, it is unrated, and the
 * session has not been cleared since.
 */
export function asksForRating(meta: MetaItem): boolean {
  const handoff = meta.handoff;
  if (!handoff || !closerIdOf(handoff) || handoff.rating) return false;
  return (handoff.closed_at ?? 0) > (meta.cleared_at ?? 0);
}
