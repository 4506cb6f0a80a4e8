import type { Tier } from "../../model/api.js";
import type { StoredMeta } from "../../model/items.js";
import type { SessionStash } from "../shared/context.js";

export interface UpdateStash extends SessionStash {
  customerId?: string;
  pageContext?: string;
}

export interface StartStash extends UpdateStash {
  tier: Tier;
  ttlSeconds: number;
  idIsNew: boolean;
  /** The expired META that the new session overwrites. */
  expired?: StoredMeta;
  /** The id names a live session, which is in `meta`. */
  alreadyStarted?: boolean;
}
