import type { AttachmentInput, Session, Summary, Turn } from "../../model/api.js";
import type { TurnFields } from "../../model/turn-fields.js";

export type Format =
  "converse" | "openai" | "ai-sdk" | "langchain" | "anthropic" | "responses" | "openai-agents";

export type Fields = Record<string, unknown>;

/** A turn before it has a session and a response id. */
export type TurnDraft = Omit<TurnFields, "answerId" | "superseded">;

/** A stored turn, or one that is still on its way. */
export type PromptTurn = TurnDraft &
  Partial<Pick<Turn, "id" | "responseId" | "createdAt" | "redacted" | "superseded" | "withheld">>;

/** A turn with the results of its calls. */
export interface Entry {
  readonly turn: PromptTurn;
  /** One for each call, undefined if it has none yet. */
  readonly results: (PromptTurn | undefined)[];
}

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
  readonly session?: Partial<Pick<Session, "handoffEndings">> | null;
}

/** How a request spells a file's bytes. */
export type FileSpelling = "bytes" | "base64" | "dataUrl";

/** A turn's attachment, with the type that its bytes have. */
export interface HeldFile extends Pick<AttachmentInput, "id" | "mediaType"> {
  readonly responseId?: string;
  readonly bytes: Uint8Array;
}

/** Gives what stands in a request where a file's bytes belong. */
export type PlaceFile = (file: HeldFile, as: FileSpelling) => unknown;

/** Text, or blocks: Converse's, the AI SDK's system messages, or anything with a `text`. */
export type System = string | readonly (string | object)[];

export interface PromptOptions {
  /** Your instructions to the model. They come before any that open the stored conversation. */
  readonly system?: System;
  /**
   * For a request that travels without its files.
   * @internal
   */
  readonly placeFile?: PlaceFile;
}

export interface CacheOptions {
  /**
   * Whether to mark the prompt for the provider's cache, which keeps it for five minutes, or with "1h" for an hour.
   * @default true for a model that is known to have a cache
   */
  readonly cache?: boolean | "1h";
}
