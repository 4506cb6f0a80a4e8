// What the callers were told. Nothing here is read from the tables.

import type { Finding } from "./check/finding.js";

export type Removal = "rewind" | "clear" | "redaction" | "expiry";

export interface SentTurn {
  readonly responseId: string;
  readonly role: string;
  /** It starts with the turn's tag. */
  readonly content: string;
  /** A tool's call or result. */
  readonly isToolWork?: boolean;
  /** Names its answer, if two were sent to one message. Only the table can say which won. */
  readonly rival?: string;
  /** One of several messages that were sent at once, and so in no order. */
  readonly isInBurst?: boolean;
  /** `stored` and `queued` are acknowledgements. An `unanswered` turn may or may not have landed. */
  outcome: "unanswered" | "stored" | "queued" | "refused";
  /** The turn ids that the API gave for it. */
  readonly ids: string[];
  /** It came again while its first delivery and the start of its session were queued, so either may date it. */
  hasTwoTimes?: boolean;
  /** It was delivered once an erasure had been asked for, so a cache may hold it as something new. */
  isDuringErasure?: boolean;
  /** From when the caller was told. A reply that comes later goes with its message. */
  removedBy?: Removal;
}

export interface Burst {
  toolRuns: number;
  /** A handler failed, fell back or queued a turn, and so could not see or keep the floor. */
  metOutage: boolean;
  /** How many handlers failed. Each may have left a turn that is stored and not counted. */
  failures: number;
  /** What `chat.answer` gave to be sent, and the messages of the burst that its prompt held. */
  readonly replies: { messageId: string; content: string; covers: string[] }[];
}

export interface SessionRecord {
  readonly sessionId: string;
  /** Absent until a guest signs in. */
  customerId?: string;
  /** In the order sent. Each was settled before the next went, but for rival answers and a burst. */
  readonly turns: SentTurn[];
  /** How many agents were told that they held the conversation, for each handoff. */
  readonly claims: number[];
  burst?: Burst;
  /** While an agent holds it. */
  isClaimed?: boolean;
  /** The tags of the turns that its watcher yielded, if it had one. */
  watched?: string[];
  /** From just before the request. */
  isErasing?: boolean;
  erasure?: { readonly of: "customer" | "session"; readonly erasureId: string };
}

export interface Ledger {
  readonly sessions: SessionRecord[];
  /** Answers that no guarantee allows. */
  readonly surprises: string[];
  /** What was wrong with each exchange, which can be judged only as it begins. */
  readonly findings: Finding[];
  /** How often each turn's first write reached the engine, by `attemptKey`. */
  readonly attempts: Map<string, number>;
}

export const newLedger = (): Ledger => ({ sessions: [], surprises: [], findings: [], attempts: new Map() });

export const attemptKey = (sessionId: string, responseId: string) => `${sessionId} ${responseId}`;

export const isAcknowledged = ({ outcome }: SentTurn) => outcome === "stored" || outcome === "queued";

/** The turns that must be in the table as they were sent, whichever rival wins. */
export const due = ({ turns }: SessionRecord) =>
  turns.filter((turn) => isAcknowledged(turn) && !turn.removedBy && !turn.rival);

export const messageIdOf = ({ responseId }: SentTurn) => responseId.split(":")[0];

/** Starts every text of a session, so that the text can be told wherever it ends up. */
export const markOf = (sessionId: string) => `said-in-${sessionId}`;

export const marksIn = (text: string) => new Set(text.match(/said-in-s\d+/g));

/** Tells one turn's text from every other's, as the mark tells a session's. */
export const tagFor = (sessionId: string, label: string) => `${markOf(sessionId)}(${label})`;

export const tagsIn = (value: unknown) => new Set(JSON.stringify(value).match(/said-in-s\d+\([\w.-]+\)/g));

export const tagOf = ({ content }: SentTurn) => content.slice(0, content.indexOf(")") + 1);
