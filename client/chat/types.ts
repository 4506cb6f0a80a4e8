import type { AppendTurnInput, QueryContextArgs, Session, Summary, Tier, Turn } from "../../model/api.js";
import type { NewFile } from "../attachments/types.js";
import type { TurnDraft } from "../prompt/types.js";
import type { CallOptions } from "../options.js";

export interface OpenInput {
  /** Without one, a new session is started. */
  readonly sessionId?: string | null;
  /** Without one, the chat is a guest's. With one, a guest's session becomes this customer's. */
  readonly customerId?: string | null;
  /** This and `ttlSeconds` apply if the chat has to start the session. */
  readonly tier?: Tier;
  readonly ttlSeconds?: number;
  /** Goes with the chat's first message. */
  readonly pageContext?: unknown;
  /**
   * A stable window keeps the beginning of the prompt the same from call to call, so that a provider's
   * prompt cache hits. `maxTurns` and `maxTokens` are then the sizes at which it steps: 40 and 16,000 by default.
   * @default "sliding"
   */
  readonly window?: "sliding" | "stable";
  /** @default 10 */
  readonly maxTurns?: number;
  readonly maxTokens?: number;
}

export interface BeginInput {
  /** The same each time that this message is delivered, and different for every other in the session. */
  readonly messageId: string;
  /** Optional beside attachments. */
  readonly text?: string;
  /** Up to 10, of up to 20 MB each. */
  readonly attachments?: readonly NewFile[] | null;
  /** Replaces the session's. */
  readonly pageContext?: unknown;
  readonly metadata?: unknown;
}

export interface UpdatesOptions extends CallOptions {
  /** The `cursor` of the last call. Without it, the conversation from its start. */
  readonly after?: string | null;
}

export interface RecallOptions extends CallOptions {
  /** @default 850 */
  readonly maxTokens?: number;
}

/** A stored turn, or a queued one, which has no `id` yet. */
export type ChatTurn = TurnDraft &
  Pick<Turn, "responseId" | "createdAt"> &
  Partial<Pick<Turn, "id" | "answerId" | "annotations" | "redacted">>;

export interface ChatContext {
  /** Null if an outage has kept it from being read. */
  readonly session: Session | null;
  readonly summary: Summary | null;
  /** Oldest first. */
  readonly turns: readonly ChatTurn[];
  /** Tool results whose calls are before the window. A prompt shows them as text. */
  readonly strayResults?: readonly ChatTurn[] | null;
  readonly omittedTurns: number;
  /** In an exchange, the message being answered. */
  readonly messageId?: string;
}

export type ContextSource = "api" | "process" | "redis" | "empty";

export interface Loaded {
  readonly context: ChatContext;
  readonly source: ContextSource;
  /** The context is cached or empty, or an outage has kept part of its exchange from being read. */
  readonly degraded: boolean;
  /** Words for the customer, when an outage or an expiry has emptied the context. */
  readonly notice?: string;
}

export type Saved = "stored" | "queued";

/** What starts a chat's session, and says whose it must be. */
export interface SessionStart {
  readonly sessionId: string;
  readonly customerId?: string;
  readonly tier?: Tier;
  readonly ttlSeconds?: number;
  readonly pageContext?: unknown;
}

export type UndatedTurn = TurnDraft & Pick<AppendTurnInput, "responseId" | "metadata" | "pageContext">;

/** A masked turn, with all that an append says about it but whose it is. */
export type OutgoingTurn = UndatedTurn &
  Pick<
    AppendTurnInput,
    | "createdAt"
    | "begunAt"
    | "sessionCreatedAt"
    | "answerId"
    | "follows"
    | "superseded"
    | "evenIfHandedOff"
    | "stableWindow"
  >;

/** With the time noted before its first attempt. */
export type DatedTurn = OutgoingTurn & { readonly createdAt: string };

export type Window = Pick<QueryContextArgs, "window" | "maxTurns" | "maxTokens">;
