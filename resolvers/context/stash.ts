import type { Failure } from "../../model/errors.js";
import type { MetaItem, SummaryItem } from "../../model/items.js";
import type { WindowArgs } from "../../model/stable-window.js";

/** One try at reading a session's META and newest summary. */
export interface HeadRead {
  readonly sessionId: string;
  readonly consistent: boolean;
}

export interface Load {
  readonly asked: WindowArgs;
  readonly customerId: string | undefined;
  readonly consistent: boolean;
}

export interface Candidates {
  /** Tried in order, until one finds a live session. */
  readonly headReads: HeadRead[];
}

export interface Head {
  /** Undefined while no live session has been found. */
  readonly head: { readonly meta: MetaItem; readonly summary: SummaryItem | undefined } | undefined;
  /** Why the last try found none. */
  readonly absence: Failure | undefined;
}
