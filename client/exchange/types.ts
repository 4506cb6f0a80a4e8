import type { AppendTurnInput, QueryContextArgs, Session, Summary, Tier, Turn } from "../../model/api.js";
import type { TurnDraft } from "../prompt/types.js";

/** A stored turn, or a queued one, which has no `id` yet. */
export type ChatTurn = TurnDraft &
  Pick<Turn, "responseId" | "createdAt"> &
  Partial<Pick<Turn, "id" | "replyTo" | "answerId" | "superseded" | "withheld" | "annotations" | "redacted">>;

export interface ChatContext {
  /** Null if there is none yet, or if an outage has kept it from being read. */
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

export type Saved = "stored" | "queued";

export type Window = Pick<QueryContextArgs, "window" | "maxTurns" | "maxTokens">;

/** What starts a chat's session, and says whose it must be. */
export interface SessionStart {
  readonly sessionId: string;
  readonly customerId?: string;
  readonly tier?: Tier;
  readonly ttlSeconds?: number;
  readonly pageContext?: unknown;
}

/** A turn that its caller has named, such as a customer's message. */
export type NamedTurn = TurnDraft & Pick<AppendTurnInput, "responseId" | "pageContext">;

/** A masked turn, ready for `appendTurn` once its session and owner are added. */
export interface OutgoingTurn extends Omit<AppendTurnInput, "sessionId" | "customerId" | "asGuest"> {
  /** Noted before its first attempt, so that it keeps its place however late it lands. */
  readonly createdAt: string;
  /** On a reply that a guardrail stopped: the response ids to block with it. */
  readonly blocks?: readonly string[];
  /** The `answerId` of queued turns that it goes on from. If those lose their place, so does this one. */
  readonly resumes?: string;
}

/** A turn that a client has stored, and so has an `id`, or has queued. */
export type SavedTurn = OutgoingTurn & ChatTurn & { readonly savedAt: number };

/** What a client knows of a session: its last load, and the turns that the load may lack. */
export interface Known {
  /** Stored turns alone. */
  readonly context: ChatContext;
  /** When the load began. Saving a turn does not renew it, so erased text cannot be kept alive. */
  readonly loadedAt: number;
  readonly saved: readonly SavedTurn[];
}
