import type { StoredMeta } from "../../../model/items.js";
import { metaKey } from "../../../model/keys.js";
import { requireLive, requireOwner, requireReachable, requireReadable } from "../../shared/access.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { type GetItem, getItem } from "../../shared/dynamodb.js";
import type { OwnedSession, WithMeta, WithSessionId } from "../stash.js";

type Ctx = Step<WithSessionId & Partial<OwnedSession>, WithMeta, StoredMeta | null>;

export function request(ctx: Ctx): GetItem {
  requireReachable(ctx, ctx.stash.sessionId);
  return getItem(metaKey(ctx.stash.sessionId));
}

export function response(ctx: Ctx): Done {
  const meta = requireLive(ctx);
  // For a mutation, the rules of the handoff decide what an agent may do.
  if (ctx.info.parentTypeName !== "Mutation") requireReadable(ctx, meta);
  if (ctx.stash.owner) requireOwner(ctx.stash.owner, meta);
  return give(ctx, { meta });
}
