import type { LobbyItem } from "../../../model/items.js";
import { agentsIn, LOBBY_KEY, positionIn } from "../../../model/lobby.js";
import { statusOf } from "../../../model/session.js";
import type { WithMeta } from "../../sessions/stash.js";
import { tokenOf } from "../../shared/caller.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type GetItem, getItem } from "../../shared/dynamodb.js";
import { now } from "../../shared/values.js";
import type { LobbyFigures } from "../stash.js";

type Ctx = Step<WithMeta, LobbyFigures, LobbyItem | null>;

const UNKNOWN: LobbyFigures = { position: undefined, agentsOnline: undefined };

/**
 * A browser polls after each of the bot's turns, and every session shares the lobby's key. So a
 * browser reads the lobby only while its customer is in the queue.
 */
export function request(ctx: Ctx): GetItem {
  if (tokenOf(ctx) && statusOf(ctx.stash.meta) !== "WAITING") skip(ctx, UNKNOWN);
  return { ...getItem(LOBBY_KEY), consistentRead: false };
}

/** Every session shares this key, so if it is throttled the turns must still come. */
export function response(ctx: Ctx): Done {
  if (ctx.error) return give(ctx, UNKNOWN);
  const meta = ctx.stash.meta;
  const rank = statusOf(meta) === "WAITING" ? meta.handoff_rank : undefined;
  return give(ctx, {
    position: rank ? positionIn(ctx.result, rank, now()) : undefined,
    agentsOnline: agentsIn(ctx.result, now()),
  });
}
