// An open exchange, as plain data. It can be written to a string, and goes on in any process that reads it.

import { turnFields } from "../../model/turn-fields.js";
import { givenOnly } from "../../model/values.js";
import type { ReplyMemo, TurnDraft } from "../prompt/index.js";
import { answerIn } from "./answer.js";
import type {
  ChatContext,
  ChatTurn,
  ContextSource,
  Saved,
  SavedTurn,
  SessionStart,
  Window,
} from "./types.js";

export const STATE_VERSION = 1;

export interface ExchangeState {
  readonly v: typeof STATE_VERSION;
  readonly session: SessionStart;
  readonly window: Window;
  /** As it was stored or queued. */
  readonly message: SavedTurn;
  /** When the message came, by this client's clock. An erasure since then takes the answer too. */
  readonly begunAt: string;
  /** Tells this run's turns from those of any other run for the same message. */
  readonly answerId: string;
  /** False for a record of an answer that has been given already, which nothing can overtake. */
  readonly takesFloor: boolean;

  /** What `begin` found. */
  readonly saved: Saved;
  readonly source: ContextSource;
  readonly degraded: boolean;
  readonly notice?: string;
  readonly startedSession: boolean;
  readonly withAgent: boolean;
  readonly needsAnswer: boolean;
  readonly previousReply?: string;

  /** It holds the message and all of its answer so far, stored or not. */
  readonly context: ChatContext;
  readonly loadedAt: number;
  /** The turns of the context that are still in the queue. */
  readonly pending: readonly SavedTurn[];
  readonly placesTaken: number;
  /** The drafts, as JSON, that a save dealt with before it threw, so that the same save again stores none twice. */
  readonly interrupted?: { readonly drafts: readonly string[]; readonly from?: number };
  /** Text that has been streamed to the customer since the last save. */
  readonly shownText?: string;
  readonly memo: ReplyMemo;
  readonly lastSaved?: { readonly saved: Saved; readonly metadata?: unknown };
}

export function answerOf({ context, message }: ExchangeState): ChatTurn[] {
  return answerIn(context.turns, message.responseId);
}

/** What a turn says, without where it was stored. */
export function draftOf(turn: ChatTurn): TurnDraft {
  return givenOnly(Object.fromEntries(turnFields().map(({ name }) => [name, turn[name]]))) as TurnDraft;
}
