// What the callers were told. Nothing here is read from the tables.

export interface SentTurn {
  readonly responseId: string;
  readonly role: string;
  readonly content: string;
  /** `stored` and `queued` are acknowledgements. An `unanswered` turn may or may not have landed. */
  outcome: "unanswered" | "stored" | "queued" | "refused";
  /** The turn ids that the API gave for it. */
  readonly ids: string[];
  /** It came again while its first delivery was queued, so either may date it. */
  hasTwoTimes?: boolean;
}

export interface SessionRecord {
  readonly sessionId: string;
  readonly customerId?: string;
  /** In the order sent. Each was settled before the next went. */
  readonly turns: SentTurn[];
  /** How many agents were told that they held the conversation, for each handoff. */
  readonly claims: number[];
  /** The response ids that its watcher yielded, if it had one. */
  watched?: string[];
  /** From just before the request. */
  isErasing?: boolean;
  erasure?: { readonly of: "customer" | "session"; readonly erasureId: string };
}

export interface Ledger {
  readonly sessions: SessionRecord[];
  /** Answers that no guarantee allows. */
  readonly surprises: string[];
  /** How often each turn's first write reached the engine, by `attemptKey`. */
  readonly attempts: Map<string, number>;
}

export const newLedger = (): Ledger => ({ sessions: [], surprises: [], attempts: new Map() });

export const attemptKey = (sessionId: string, responseId: string) => `${sessionId} ${responseId}`;

export const acknowledged = ({ turns }: SessionRecord) =>
  turns.filter(({ outcome }) => outcome === "stored" || outcome === "queued");

/** Starts every text of a session, so that the text can be told wherever it ends up. */
export const markOf = (sessionId: string) => `said-in-${sessionId}`;

export const marksIn = (text: string) => new Set(text.match(/said-in-s\d+/g));
