import type { LobbyItem } from "../../../model/items.js";
import { agentsIn, LOBBY_KEY, positionIn } from "../../../model/lobby.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { type GetItem, getItem } from "../../shared/dynamodb.js";
import { now } from "../../shared/values.js";
import type { Standing } from "../stash.js";

type Ctx = Step<WithMeta, Standing, LobbyItem | null>;

export function request(): GetItem {
  return { ...getItem(LOBBY_KEY), consistentRead: false };
}

/** Every session shares this key, so if it is throttled the turns must still come. */
export function response(ctx: Ctx): Done {
  if (ctx.error) return give(ctx, { position: undefined, agentsOnline: undefined });
  const meta = ctx.stash.meta;
  const rank = meta.handoff?.status === "WAITING" ? meta.handoff_rank : undefined;
  return give(ctx, {
    position: rank ? positionIn(ctx.result, rank, now()) : undefined,
    agentsOnline: agentsIn(ctx.result, now()),
  });
}
