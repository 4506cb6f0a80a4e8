// What each API and each model accepts. One block that it does not would fail every prompt that holds it.

import { DOCUMENT_FORMATS, PDF } from "../attachments/endings.js";
import type { Format } from "./types.js";

export interface Accepts {
  /** An open model's template may be behind the API, and many refuse two messages in a row from one side. */
  readonly needsAlternation: boolean;
  /** The longest life that a cache marker may ask for. Only a caller can know whether "unknown" takes one. */
  readonly cache: "unknown" | "5m" | "1h";
  /** A cache marker may follow a tool's result. */
  readonly marksResults: boolean;
  /** A result has a field that says the tool failed. */
  readonly hasErrorStatus: boolean;
  /** On Converse, Claude takes back only reasoning with a signature, and the others only reasoning with none. */
  readonly signsReasoning?: boolean;

  readonly imageBytes: number;
  readonly imageSide: number;
  readonly takesAnimations: boolean;
  /** Beside text files, which go as text. */
  readonly documentTypes: readonly string[];
  readonly documentBytes: number;
  /** In a request. */
  readonly documents: number;
  /** Whether the model sees a PDF's pages, and not only their text. */
  readonly seesPages: boolean | "with citations";
  /** Bedrock's names are ASCII, and the others' end in ".pdf". */
  readonly names: "bedrock" | "file" | "both";
  /** How many tokens a request's files may take. */
  readonly fileTokens: number;
  /**
   * The files that a tool's result can hold. Others go in a user's message after the results. "as it came" is for a
   * framework, where only the tool's own message is known to suit its model.
   */
  readonly filesInResults: "any" | "no documents" | "as it came" | "none";
  /** A file that the model made can go back to it. */
  readonly filesInReplies: boolean;
}

/** Of all the files in a prompt. As base64 it stays under 20 MB, and so inside every API's limit on a request. */
export const PROMPT_FILE_BYTES = 14_000_000;
export const PROMPT_IMAGES = 20;

/** For Converse when the model is not known. */
const CONVERSE: Accepts = {
  needsAlternation: false,
  cache: "unknown",
  marksResults: false,
  hasErrorStatus: false,
  imageBytes: 3_750_000,
  imageSide: 8000,
  takesAnimations: true,
  documentTypes: Object.keys(DOCUMENT_FORMATS),
  documentBytes: 4_500_000,
  documents: 5,
  seesPages: false,
  names: "bedrock",
  fileTokens: 100_000,
  filesInResults: "none",
  filesInReplies: false,
};

const NOT_CLAUDE: Accepts = { ...CONVERSE, signsReasoning: false };

const CLAUDE_3: Accepts = {
  ...CONVERSE,
  signsReasoning: true,
  hasErrorStatus: true,
  // That makes 100 pages, which is Claude's limit on a request.
  fileTokens: 150_000,
  // In a result, Nova refuses a PDF, and Claude refuses the citations without which it would not see the pages.
  filesInResults: "no documents",
};
const CLAUDE: Accepts = { ...CLAUDE_3, cache: "1h", marksResults: true, seesPages: "with citations" };
const NOVA: Accepts = { ...CLAUDE_3, signsReasoning: false, cache: "5m", seesPages: true };

const NO_IMAGES = { imageBytes: 0 };
const NO_DOCUMENTS = { documentTypes: [] };

/** By a piece of the model's id, which is also in the id or ARN of its system inference profile. The first match holds. */
const BEDROCK_MODELS: readonly (readonly [RegExp, Accepts])[] = [
  [/anthropic\.claude-(v2|instant)/, { ...CONVERSE, ...NO_IMAGES }],
  [/anthropic\.claude-3-(haiku|sonnet|opus|5-sonnet)/, CLAUDE_3],
  [/anthropic\.claude-3-5-haiku/, { ...CLAUDE, ...NO_IMAGES, cache: "5m", seesPages: false }],
  [/anthropic\.claude-(3-7|(sonnet|opus)-4-(1-)?2025)/, { ...CLAUDE, cache: "5m" }],
  [/anthropic\.claude-/, CLAUDE],
  [/amazon\.nova-micro/, { ...NOVA, ...NO_IMAGES, ...NO_DOCUMENTS }],
  [/amazon\.nova-/, NOVA],
  [/meta\.llama3-(?!2-(11|90)b)|deepseek\.r1/, { ...NOT_CLAUDE, ...NO_IMAGES }],
  [/qwen\.qwen3-vl/, { ...NOT_CLAUDE, ...NO_DOCUMENTS }],
  [/openai\.gpt-oss|deepseek\.v3|qwen\.qwen3-/, { ...NOT_CLAUDE, ...NO_IMAGES, ...NO_DOCUMENTS }],
  // Any other "vendor.model". An application inference profile's ARN has no dot.
  [/\./, NOT_CLAUDE],
];

const ANTHROPIC: Accepts = {
  ...CLAUDE,
  documentTypes: [PDF],
  documentBytes: PROMPT_FILE_BYTES,
  documents: 20,
  seesPages: true,
  names: "file",
  filesInResults: "any",
};

const RESPONSES: Accepts = {
  ...ANTHROPIC,
  cache: "unknown",
  hasErrorStatus: false,
  imageBytes: PROMPT_FILE_BYTES,
  imageSide: Infinity,
  takesAnimations: false,
  fileTokens: CONVERSE.fileTokens,
  filesInReplies: true,
};

/** A framework spells the request itself, whichever provider is behind it. */
const FRAMEWORK = {
  needsAlternation: true,
  hasErrorStatus: true,
  names: "both",
  filesInResults: "as it came",
  filesInReplies: true,
} as const;

/** The tightest limit of any provider, since a file that is too large fails the whole request. */
const ANY_PROVIDER: Accepts = { ...CONVERSE, ...FRAMEWORK, takesAnimations: false, documentTypes: [PDF] };

export const ACCEPTS: Readonly<Record<Format, Accepts>> = {
  converse: CONVERSE,
  anthropic: ANTHROPIC,
  openai: { ...RESPONSES, needsAlternation: true, filesInResults: "none", filesInReplies: false },
  responses: RESPONSES,
  "openai-agents": RESPONSES,
  "ai-sdk": ANY_PROVIDER,
  langchain: ANY_PROVIDER,
};

export function bedrockAccepts(modelId = ""): Accepts {
  return BEDROCK_MODELS.find(([id]) => id.test(modelId))?.[1] ?? CONVERSE;
}

/** For a framework's model, by the framework's name for its provider, such as "amazon-bedrock" or "openai.chat". */
export function frameworkAccepts(provider = "", modelId?: string): Accepts {
  if (provider.includes("bedrock")) {
    const model = bedrockAccepts(modelId);
    const documentTypes = model.documentTypes.filter((type) => type === PDF);
    // A framework does not turn citations on.
    return { ...model, ...FRAMEWORK, documentTypes, seesPages: model.seesPages === true };
  }
  if (provider.includes("anthropic")) return { ...ANTHROPIC, ...FRAMEWORK };
  return /^(openai|azure)/.test(provider) ? { ...RESPONSES, ...FRAMEWORK } : ANY_PROVIDER;
}

/** Claude takes only text in the result of a tool that failed, and may be behind any framework. */
export function resultCanHold({ filesInResults }: Accepts, kind: string, isError: boolean): boolean {
  if (isError || filesInResults === "none") return false;
  return filesInResults !== "no documents" || kind !== "document";
}

/** Every row, with its format. A chat fetches a file if any of them would show it. */
export const EVERY_READER: readonly (readonly [Format, Accepts])[] = [
  ...(Object.entries(ACCEPTS) as [Format, Accepts][]),
  ...BEDROCK_MODELS.map(([, accepts]) => ["converse", accepts] as const),
];
