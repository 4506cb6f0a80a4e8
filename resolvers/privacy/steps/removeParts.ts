import type { MetaItem } from "../../../model/items.js";
import { SESSION_TEXTS } from "../../../model/session-texts.js";
import type { WithMeta, Written } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type UpdateItem, updateMeta, writtenMeta } from "../../shared/dynamodb.js";
import { assignments, updateOf } from "../../shared/expressions.js";
import { now } from "../../shared/values.js";
import type { PartsToRemove } from "../stash.js";

type Ctx = Step<PartsToRemove & WithMeta, Written, MetaItem>;

export function request(ctx: Ctx): UpdateItem {
  const parts: string[] = ctx.stash.parts;
  const remove = Object.entries(SESSION_TEXTS)
    .filter((entry) => parts.indexOf(entry[0]) >= 0)
    .map((entry): string => entry[1].attribute);
  let set = assignments({ page_context_redacted_at: parts.indexOf("PAGE_CONTEXT") >= 0 ? now() : undefined });
  if (parts.indexOf("HANDOFF_REASON") >= 0 && ctx.stash.meta.handoff) {
    // A move rewrites the whole handoff. Raising the revision fails a move that has already read
    // the reason, and would put it back.
    set = set.concat([{ text: "handoff.revision = handoff.revision + :one", values: { ":one": 1 } }]);
    remove.push("handoff.reason");
  }
  if (remove.length === 0) skip(ctx, { written: ctx.stash.meta });
  return updateMeta(ctx.stash.meta, updateOf(set, remove), []);
}

export function response(ctx: Ctx): Done {
  return give(ctx, { written: writtenMeta(ctx) });
}
