// A rewind recounts the turns that stay, to get META's `turn_count` and `recent` without the
// removed ones.

import type { MetaItem } from "../../../model/items.js";
import { NO_RECENT_TURNS } from "../../../model/session.js";
import { tailOf } from "../../../model/turn-id.js";

export type Count = Pick<MetaItem, "turn_count" | "recent">;

export const NO_TURNS: Count = { turn_count: 0, recent: NO_RECENT_TURNS };

export function withTurn({ turn_count, recent }: Count, turnId: string): Count {
  return { turn_count: turn_count + 1, recent: [...recent.slice(1), tailOf(turnId)] };
}
