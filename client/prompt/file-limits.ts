// Which files each API takes, and under what names.

import { DOCUMENT_FORMATS, PDF } from "../attachments/endings.js";
import type { Format } from "./native.js";

export interface FileLimits {
  readonly imageBytes: number;
  readonly imageSide: number;
  readonly takesAnimations: boolean;
  readonly documentTypes: readonly string[];
  readonly documentBytes: number;
  /** In a request. */
  readonly documents: number;
  /** Where a tool's result can hold a file. Elsewhere a user's message after the results does. */
  readonly inResults: "always" | "as it came" | "never";
  /** Claude takes only text in the result of a tool that failed. */
  readonly inFailures: boolean;
  /** A file that the model made can go back to it. */
  readonly inReplies: boolean;
  /** Gives the name without its ending. */
  readonly stemOf: (name: string) => string;
  readonly nameEnding: string;
}

/** Of all the files in a prompt. As base64 it stays under 20 MB, and so inside every API's limit on a request. */
export const PROMPT_FILE_BYTES = 14_000_000;
export const PROMPT_IMAGES = 20;
/** Claude's limit, of all the PDFs in a request. */
export const PROMPT_PAGES = 100;

export { DOCUMENT_FORMATS };

/** Bedrock takes letters, digits, hyphens, brackets and single spaces, up to 200. */
function bedrockStem(name: string): string {
  const unaccented = name.normalize("NFKD").replace(/\p{M}/gu, "");
  return unaccented
    .replace(/[^a-z\d()[\]-]+/gi, " ")
    .slice(0, 180)
    .trim();
}

function withoutPdfEnding(name: string): string {
  return name.replace(/\.pdf$/i, "");
}

/** Nothing that could pass for a path or for markup. */
function plainStem(name: string): string {
  return withoutPdfEnding(name)
    .replace(/[\s\p{C}/\\<>"]+/gu, " ")
    .replace(/^[.\s]+/, "")
    .trim();
}

const CONVERSE: FileLimits = {
  imageBytes: 3_750_000,
  imageSide: 8000,
  takesAnimations: true,
  documentTypes: Object.keys(DOCUMENT_FORMATS),
  documentBytes: 4_500_000,
  documents: 5,
  inResults: "always",
  inFailures: false,
  inReplies: false,
  stemOf: bedrockStem,
  nameEnding: "",
};

const ANTHROPIC: FileLimits = {
  ...CONVERSE,
  documentTypes: [PDF],
  documentBytes: PROMPT_FILE_BYTES,
  documents: 20,
  stemOf: plainStem,
  nameEnding: ".pdf",
};

const RESPONSES: FileLimits = {
  ...ANTHROPIC,
  imageBytes: PROMPT_FILE_BYTES,
  imageSide: Infinity,
  takesAnimations: false,
  inFailures: true,
  inReplies: true,
};

/** A framework can have any provider behind it, so it gets what all of them take. */
const ANY_PROVIDER: FileLimits = {
  ...CONVERSE,
  takesAnimations: false,
  documentTypes: [PDF],
  inResults: "as it came",
  inReplies: true,
  stemOf: (name) => bedrockStem(withoutPdfEnding(name)),
  nameEnding: ".pdf",
};

export const FILE_LIMITS: Readonly<Record<Format, FileLimits>> = {
  converse: CONVERSE,
  anthropic: ANTHROPIC,
  openai: { ...RESPONSES, inResults: "never", inReplies: false },
  responses: RESPONSES,
  "openai-agents": RESPONSES,
  "ai-sdk": ANY_PROVIDER,
  langchain: ANY_PROVIDER,
};
