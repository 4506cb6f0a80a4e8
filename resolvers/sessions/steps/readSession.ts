import type { StoredMeta } from "../../../model/items.js";
import { metaKey } from "../../../model/keys.js";
import { requireReadable, stashLiveMeta } from "../../shared/access.js";
import type { Done, SessionStash, Step } from "../../shared/context.js";
import { getItem, type GetItem } from "../../shared/dynamodb.js";

type Ctx = Step<SessionStash, StoredMeta | null>;

export function request(ctx: Ctx): GetItem {
  return getItem(metaKey(ctx.stash.sessionId));
}

export function response(ctx: Ctx): Done {
  stashLiveMeta(ctx);
  // An agent's mutations answer to the rules of the handoff instead.
  if (ctx.info.parentTypeName !== "Mutation") requireReadable(ctx, ctx.stash.meta);
  return {};
}
