import type { Role } from "../../model/api.js";
import type { Standing } from "../../model/floor.js";
import type { HighMark, Packed, SummaryItem, TurnBody, TurnItem, TurnLabels } from "../../model/items.js";
import type { OwnedSession, Reread, WithSessionId } from "../sessions/stash.js";

export type TurnHeader = TurnLabels & Pick<TurnItem, "response_id" | "bytes" | "tokens" | "nonce">;

export interface Lookup extends WithSessionId {
  readonly soughtResponseId: string | undefined;
}

export interface Found {
  readonly foundTurnId: string | undefined;
}

/** A change to the attributes of a stored turn that are outside its body. */
export interface Amending extends Lookup {
  readonly set: Pick<TurnItem, "paused_calls" | "refused_files" | "model_usage">;
}

/**
 * A turn as its caller sent it. `soughtResponseId` names the turn that it follows, if any. Times
 * are epoch milliseconds.
 */
export interface NewTurn extends Lookup {
  readonly header: TurnHeader;
  readonly body: TurnBody;
  readonly createdAt: number | undefined;
  /** When the request came, so that a slow read cannot date a turn after its own reply. */
  readonly receivedAt: number;
  readonly begunAt: number | undefined;
  /** The session's start and owner as the caller knows them. If given, they must match META. */
  readonly sessionCreatedAt: number | undefined;
  readonly customerId: string | undefined;
  readonly asGuest: boolean;
  /** JSON. */
  readonly pageContext: string | undefined;
  readonly highMark: HighMark | undefined;
  readonly standing: Standing;
  /** Sent by an agent through `reply`, which keeps the claim from going idle. */
  readonly isReply: boolean;
}

export interface WithPacked {
  /** Undefined for a turn that is stored as plain text. */
  readonly packed: Packed | undefined;
}

/** Where a turn goes. */
export interface Place {
  readonly generation: number;
  readonly turnId: string;
  /** The session's turn count when the turn's first attempt read it. */
  readonly base: number;
  /** The response id still names a turn that a rewind has removed. */
  readonly isRewound: boolean;
  /** The response id named a redacted message before a rewind, so the turn is stored as redacted. */
  readonly isRedacted: boolean;
}

export interface Put {
  /** Undefined if the response id names a turn that differs from this one, or has been removed. */
  readonly put: Stored | undefined;
}

export interface Stored {
  readonly turn: TurnItem;
  /** Whether this attempt stored the turn, rather than finding it there. */
  readonly created: boolean;
}

export interface Lateness {
  /** The turn is dated before one that was stored earlier. */
  readonly late: boolean;
}

export type Appended = NewTurn & Place & Stored & Reread;

/** What `unpack` works on. */
export interface Texts {
  readonly turns: TurnItem[];
  readonly summary?: SummaryItem;
}

export interface Unpacked extends Texts {
  readonly isUnpacked: true;
}

export interface PageRequest extends OwnedSession {
  readonly after: string | undefined;
  readonly role: Role | undefined;
  readonly newestFirst: boolean;
  readonly consistent: boolean;
  readonly limit: number;
  readonly token: string | undefined;
}

export interface Page extends Texts {
  readonly nextToken: string | null;
}
