import { rankOf } from "../../../model/handoff-rank.js";
import { ttlAfterMove } from "../../../model/handoff-times.js";
import type { HandoffState, MetaItem } from "../../../model/items.js";
import type { WithMeta, Written } from "../../sessions/stash.js";
import { callerOf } from "../../shared/caller.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type UpdateItem, updateMeta, writtenMeta } from "../../shared/dynamodb.js";
import { assignments, type Clause, NOTE_MOVE, updateOf } from "../../shared/expressions.js";
import { fail } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { Moving } from "../move.js";
import { judge } from "../rules.js";
import type { Moved } from "../stash.js";

type Ctx = Step<Moving & WithMeta & Partial<Written & Moved>, Written & Moved, MetaItem>;

/** The conditions that the handoff is still as `judge` saw it. */
function asJudged(ctx: Ctx, next: HandoffState): Clause[] {
  const meta = ctx.stash.meta;
  if (!meta.handoff) return [{ text: "attribute_not_exists(handoff)" }];

  const unmoved = { text: "handoff.revision = :revision", values: { ":revision": meta.handoff.revision } };
  const stillIdle = {
    text: "(attribute_not_exists(replied_at) OR replied_at <= :replied_at)",
    values: { ":replied_at": meta.replied_at ?? 0 },
  };
  const kind = ctx.stash.move.kind;
  const isAgentsClaim = kind === "claim" && callerOf(ctx).kind === "agent";
  const isForGoneHolder = kind === "overdue" && next.outcome === "REQUEUE";
  return isAgentsClaim || isForGoneHolder ? [unmoved, stillIdle] : [unmoved];
}

export function request(ctx: Ctx): UpdateItem {
  const stash = ctx.stash;
  if (stash.written) skip(ctx, { written: stash.written, before: stash.before });
  const verdict = judge(stash.meta, stash.move, callerOf(ctx), now());
  if (verdict.failure) fail(verdict.failure);
  const handoff = verdict.next;
  if (!handoff) skip(ctx, { written: stash.meta, before: undefined });

  const changes = assignments({
    handoff,
    handoff_queue: handoff.status === "CLOSED" ? "UNANNOUNCED" : handoff.status,
    handoff_rank: rankOf(handoff),
    ttl: ttlAfterMove(stash.meta, handoff, now()),
  });
  return updateMeta(stash.meta, updateOf(changes.concat([NOTE_MOVE]), []), asJudged(ctx, handoff));
}

export function response(ctx: Ctx): Done {
  const written = writtenMeta(ctx);
  return give(ctx, { written, before: written ? ctx.stash.meta : undefined });
}
