import type { AppendTurnInput, Summary, Turn } from "../../model/api.js";

/** A turn before it has a session and a response id. */
export type TurnDraft = Pick<
  AppendTurnInput,
  "role" | "content" | "toolCalls" | "toolCallId" | "isError" | "author"
>;

/** A stored turn, or one that is still on its way. */
export type PromptTurn = TurnDraft & Partial<Pick<Turn, "id" | "redacted">>;

/** What a prompt is made from. The API's `Context` is one. */
export interface PromptSource {
  /** Oldest first. */
  readonly turns: readonly PromptTurn[];
  readonly summary?: Pick<Summary, "text" | "throughTurnId" | "turnCount"> | null;
  readonly omittedTurns?: number;
}

export interface PromptOptions {
  /** Your instructions to the model. They come before any that open the stored conversation. */
  readonly system?: string;
}
