import type { HandoffStatus } from "../../model/api.js";
import type { HandoffIndexEntry } from "../../model/items.js";
import type { SessionStash } from "../shared/context.js";
import type { Move } from "./rules.js";

export interface MoveStash extends SessionStash {
  move: Move;
}

export interface QueueStash {
  status: HandoffStatus;
  limit: number;
  entries: HandoffIndexEntry[];
  /** The rank of the last entry that was looked at, while more may follow. */
  nextToken?: string;
  reads: number;
}
