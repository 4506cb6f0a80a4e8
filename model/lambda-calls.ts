// What resolvers and Lambdas say to each other.

import type {
  BeginExchangeInput,
  BegunExchange,
  SavedReply,
  SaveReplyInput,
  CustomerToken,
  Download,
  FileInput,
  FileRefInput,
  PutSummaryInput,
  SessionPart,
  SessionStatus,
  Upload,
} from "./api.js";
import type { TokenScope } from "./customer-token.js";
import type { ErasureRecord, Subject } from "./erasure.js";
import type { Failure } from "./errors.js";
import type {
  FlagsItem,
  HandoffIndexEntry,
  HandoffState,
  MetaItem,
  NoteItem,
  Packed,
  SummaryItem,
  TurnBody,
  TurnItem,
  TurnLabels,
} from "./items.js";

/** A Lambda's actions, by name. */
export type Actions = Record<string, { input: object; output: unknown }>;

export type LambdaCall<Known extends Actions> = {
  [Name in keyof Known]: { readonly action: Name; readonly input: Known[Name]["input"] };
}[keyof Known];

/** A refusal comes back as data, since Lambda would log a thrown one and AppSync would retype it. */
export interface LambdaReply<Output> {
  readonly output?: Output;
  readonly failure?: Failure;
}

/** `sessionId` only tags the span. */
export type GzipActions = {
  pack: { input: { sessionId: string; body: TurnBody }; output: Packed };
  /** For each entry of `packed`, the attributes inside it. An empty entry gives an empty object. */
  unpack: { input: { sessionId: string; packed: string[] }; output: object[] };
};

/** Summaries come back unpacked. */
export type SummaryActions = {
  /**
   * Sent after an append. `due` asks for a newer summary. `lateTurnId` names a turn that arrived
   * out of order, which the current summary may have missed.
   */
  roll: { input: { sessionId: string; due: boolean; lateTurnId?: string }; output: null };
  /** Gives the newest summary, or null if there is none. With `ifDue`, a stable window steps only at its high mark. */
  summarize: { input: { sessionId: string; ifDue?: boolean }; output: SummaryItem | null };
  put: { input: PutSummaryInput; output: SummaryItem };
};

/** As much of a session as one page of an export holds, unpacked. */
export interface ExportedSession {
  readonly meta: MetaItem;
  readonly turns: TurnItem[];
  readonly summaries: SummaryItem[];
  readonly notes: NoteItem[];
  readonly replaced: TurnItem[];
  readonly handoffs: HandoffState[];
}

/** What is left once turns have been redacted, blocked or rewound. */
export interface Removed {
  readonly meta: MetaItem;
  readonly summariesDeleted: number;
}

export type RewindPoint = { fromTurnId: string } | { fromResponseId: string };

export interface SessionsRequest {
  readonly since: number;
  readonly until: number;
  readonly flagged: boolean;
  readonly limit: number;
  readonly token?: string;
}

export interface SessionBrief extends Pick<
  MetaItem,
  "session_id" | "customer_id" | "turn_count" | "created_at" | "updated_at" | "ttl"
> {
  readonly status: SessionStatus;
}

export interface SessionRow extends SessionBrief {
  readonly firstMessage?: string;
  readonly flags?: FlagsItem;
}

export interface PreviewedSession extends SessionBrief {
  readonly preview?: string;
}

export interface ClosedQuery {
  readonly sessionId?: string;
  readonly since?: number;
  readonly until?: number;
  readonly limit: number;
  readonly nextToken?: string;
}

export interface ClosedPage {
  readonly entries: HandoffIndexEntry[];
  readonly nextToken?: string;
}

export type PrivacyActions = {
  closedHandoffs: { input: ClosedQuery; output: ClosedPage };
  /**
   * Here and in `redactRecords`, the resolver has checked the caller's access to `meta`.
   * `sessionId` only tags the span.
   */
  rateHandoff: {
    input: { sessionId: string; meta: MetaItem; handoffId: string; rating: number; comment: string };
    output: HandoffState;
  };
  redactRecords: { input: { sessionId: string; meta: MetaItem; parts: SessionPart[] }; output: null };
  sessions: { input: SessionsRequest; output: { rows: SessionRow[]; nextToken?: string } };
  previews: { input: { customerId: string; sessionIds: string[] }; output: PreviewedSession[] };
  markReviewed: { input: { sessionId: string; reviewer: string; through?: number }; output: SessionRow };
  /** `json` is the object to merge. Without one, the annotations are removed. */
  annotate: {
    input: { sessionId: string; responseId: string; json?: string };
    output: { meta: MetaItem; turn: TurnItem };
  };
  clear: { input: { sessionId: string }; output: MetaItem };
  /** Deletes the items of an expired session whose id a new session is taking. */
  purgeReplaced: { input: { sessionId: string }; output: null };
  redact: { input: { sessionId: string; turnId: string }; output: Removed & { turn: TurnItem } };
  block: { input: { sessionId: string; responseIds: string[] }; output: Removed };
  rewind: { input: { sessionId: string } & RewindPoint; output: Removed };
  /**
   * Finishes an append that a resolver cannot: the turn is blocked, or its response id names a
   * different turn or one that a rewind has removed.
   */
  reconcileTurn: {
    input: {
      sessionId: string;
      generation: number;
      turnId: string;
      responseId: string;
      turn: TurnLabels & TurnBody;
    };
    output: TurnItem;
  };
  export: {
    input: { subject: Subject; nextToken?: string };
    output: { sessions: ExportedSession[]; nextToken?: string };
  };
  erase: {
    input: { subject: Subject; requestedBy: string };
    output: { record: ErasureRecord; sessionIds?: string[] };
  };
  erasures: { input: { subject: Subject }; output: ErasureRecord[] };
};

export type HandoffActions = {
  /** From the one-minute schedule. */
  closeOverdue: { input: object; output: null };
  /** Sent after a heartbeat that changed whether an agent is available. */
  countAgents: { input: object; output: null };
  /**
   * Sent after a handoff changes, to update the lobby and to write the metrics and the log line
   * that a resolver cannot.
   */
  record: {
    input: {
      sessionId: string;
      waitSeconds?: number;
      handlingSeconds?: number;
      extendedTo?: string;
      movedLine?: boolean;
    };
    output: null;
  };
};

export interface StoreRequest {
  readonly sessionId: string;
  readonly responseId: string;
  readonly files: readonly FileInput[];
  readonly customerId?: string;
  readonly asGuest?: boolean;
  readonly begunAt?: number;
  /** Set if the caller is an agent or a supervisor. */
  readonly agentId?: string;
}

export type AttachmentActions = {
  store: { input: StoreRequest; output: Upload[] };
  /** The resolver has checked the caller's access to `meta`. `sessionId` only tags the span. */
  urls: {
    input: { sessionId: string; meta: MetaItem; files: readonly FileRefInput[]; forCustomer?: boolean };
    output: Download[];
  };
};

export type ExchangeActions = {
  begin: { input: BeginExchangeInput; output: BegunExchange };
  save: { input: SaveReplyInput; output: SavedReply };
};

export type TokenActions = {
  sign: { input: TokenScope; output: CustomerToken };
};

export type RecallActions = {
  /** The resolver has checked the caller's access to `meta`. `sessionId` only tags the span. */
  search: {
    input: { sessionId: string; meta: MetaItem; query: string; maxTokens: number };
    output: { turns: TurnItem[]; matchIds: string[]; complete: boolean };
  };
};
