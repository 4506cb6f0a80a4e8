import type { Tier } from "../../model/api.js";
import type { CustomerIndexEntry, MetaItem, StoredMeta } from "../../model/items.js";
import type { PreviewedSession } from "../../model/lambda-calls.js";
import type { StatePatch } from "../../model/state.js";
import type { Ownership } from "../shared/input.js";

export interface WithSessionId {
  readonly sessionId: string;
}

/** `readSession` refuses the session unless it is this owner's. */
export interface OwnedSession extends WithSessionId {
  readonly owner: Ownership;
}

export interface WithMeta {
  /** As last read or written. */
  readonly meta: MetaItem;
}

/** What a conditional write of META gives. `rereadSession` must follow. */
export interface Written {
  /** Undefined if the condition failed. */
  readonly written: MetaItem | undefined;
}

export interface Reread extends WithMeta {
  /** The write's condition failed, and `meta` is what was there instead. */
  readonly contended: boolean;
}

export interface SessionChange extends WithSessionId {
  readonly customerId: string | undefined;
  /** JSON. */
  readonly pageContext: string | undefined;
}

export interface SessionUpdate extends SessionChange {
  readonly asGuest: boolean;
  readonly patch: StatePatch | undefined;
}

export interface NewSession extends SessionChange {
  readonly tier: Tier;
  readonly ttlSeconds: number;
  readonly idIsNew: boolean;
}

/** The session that already has the new session's id, if any. */
export interface Predecessor {
  readonly live: MetaItem | undefined;
  /** The new session overwrites it. */
  readonly expired: StoredMeta | undefined;
}

export interface CustomerListing {
  readonly customerId: string;
  readonly limit: number;
  readonly token: string | undefined;
  /** The caller selected neither `status` nor `preview`, so no session has to be read. */
  readonly needsOnlyIndex: boolean;
}

export interface CustomerPage {
  readonly entries: CustomerIndexEntry[];
  readonly nextToken: string | null;
}

export interface Previews {
  readonly previewed: PreviewedSession[] | undefined;
}
