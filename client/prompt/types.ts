import type { Summary, Turn } from "../../model/api.js";
import type { TurnFields } from "../../model/turn-fields.js";

/** A turn before it has a session and a response id. */
export type TurnDraft = Omit<TurnFields, "answerId" | "superseded">;

/** A stored turn, or one that is still on its way. */
export type PromptTurn = TurnDraft & Partial<Pick<Turn, "id" | "responseId" | "redacted" | "superseded">>;

/** A file that the prompt's API takes, under a name that it takes. */
export type PromptFile = { readonly mediaType: string; readonly bytes: Uint8Array } & (
  { readonly kind: "image" } | { readonly kind: "document"; readonly name: string }
);

/** Its content names the attachments that are not among `files`. */
export type FiledTurn = PromptTurn & { readonly files?: readonly PromptFile[] };

/** What a prompt is made from. The API's `Context` is one. */
export interface PromptSource {
  /** Oldest first. */
  readonly turns: readonly PromptTurn[];
  /** Tool results whose calls are before the window. Their ids place them among `turns`. */
  readonly strayResults?: readonly PromptTurn[] | null;
  /** The response id of the message being answered. Without it, that is the last customer message. */
  readonly messageId?: string;
  readonly summary?: Pick<Summary, "text" | "throughTurnId" | "turnCount"> | null;
  readonly omittedTurns?: number;
}

/** Text, or blocks: Converse's, the AI SDK's system messages, or anything with a `text`. */
export type System = string | readonly (string | object)[];

export interface PromptOptions {
  /** Your instructions to the model. They come before any that open the stored conversation. */
  readonly system?: System;
}

export interface CacheMarkerOptions {
  /** Marks the prompt for the provider's cache. Use it with a stable window and a model that has such a cache. */
  readonly cache?: boolean;
}
