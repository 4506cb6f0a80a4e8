import type { HandoffStatus } from "../../model/api.js";
import type { HandoffIndexEntry, HandoffState, MetaItem } from "../../model/items.js";
import type { OwnedSession } from "../sessions/stash.js";

export interface Moved {
  /** The session before the move. Undefined unless this attempt made it. */
  readonly before: MetaItem | undefined;
}

export interface Recorded {
  /** False if META holds a closed handoff whose record could not be written. */
  readonly isRecorded: boolean;
}

export interface Rating extends OwnedSession {
  readonly handoffId: string;
  readonly rating: number;
  /** Empty if there is none. */
  readonly comment: string;
}

export interface Rated {
  readonly rated: HandoffState;
}

/** A page of the queue, as far as it has been filled. */
export interface QueuePage {
  readonly entries: HandoffIndexEntry[];
  /** The rank of the last entry that was looked at, while more may follow. */
  readonly nextToken: string | undefined;
  readonly reads: number;
}

export interface QueueRequest extends QueuePage {
  readonly status: HandoffStatus;
  readonly limit: number;
}
