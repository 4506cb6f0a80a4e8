import type { ReadStash } from "../turns/stash.js";

/** One try at reading a session's META and newest summary. */
export interface HeadRead {
  readonly sessionId: string;
  readonly consistent: boolean;
}

export interface ContextStash extends ReadStash {
  customerId?: string;
  maxTurns: number;
  maxTokens?: number;
  consistent: boolean;
  /** Tried in order, until one finds a live session. */
  headReads: HeadRead[];
  /** For `resume`: a session that is gone, or is not the customer's, is passed over and no error. */
  resuming?: boolean;
  found?: boolean;
}
