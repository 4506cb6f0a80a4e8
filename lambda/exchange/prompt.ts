// A provider's request as JSON, with a marked place wherever bytes belong.

import { randomUUID } from "node:crypto";
import { MemoryError } from "../../client/errors.js";
import { isRecord } from "../../client/json.js";
import {
  type PromptSource,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
} from "../../client/prompt/index.js";
import { base64Of } from "../../client/prompt/native/json.js";
import type { Fields, HeldFile, PlaceFile } from "../../client/prompt/types.js";
import { enforce } from "../../client/rules.js";
import type { FileSpelling, PromptFile } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import { rule } from "../../model/rules.js";
import { givenOnly, type Optional } from "../../model/values.js";
import { asInvalidInput, parseJson, withIntegersUnmarked } from "./input.js";

export interface PromptRequest {
  readonly format: string;
  readonly options: Fields;
  /** Marks the options' long integers, such as those of a tool's schema, so that each prompt has them exactly. */
  readonly mark: string;
}

export interface Prompt {
  readonly prompt: string;
  readonly files: PromptFile[];
}

interface Format {
  readonly takes: readonly string[];
  readonly write: (source: PromptSource, options: Fields) => object;
}

const FORMATS = new Map<string, Format>([
  ["CONVERSE", { takes: ["system", "modelId", "toolConfig", "cache", "citations"], write: toConverse }],
  ["ANTHROPIC", { takes: ["system", "tools", "cache"], write: toAnthropic }],
  ["OPENAI", { takes: ["system"], write: (source, options) => ({ messages: toOpenAI(source, options) }) }],
  ["RESPONSES", { takes: ["system"], write: toResponses }],
]);

const SPELLINGS = { bytes: "BYTES", base64: "BASE64", dataUrl: "DATA_URL" } as const;

function formatNamed(name: string): Format {
  const format = FORMATS.get(name);
  if (format) return format;
  throw new MemoryError(invalidInput("format", `must be one of ${[...FORMATS.keys()].join(", ")}`));
}

/** Refuses, before anything is stored, what would keep a prompt from being made. */
export function readRequest(format: string, json: Optional<string>): PromptRequest {
  const { takes, write } = formatNamed(format);
  const mark = randomUUID();
  const given = parseJson("options", json ?? "{}", mark);
  enforce(rule("options", "must be a JSON object", isRecord(given)));
  const options = givenOnly(given as Fields);
  // No compiler catches a wrong name or type here, and the prompt would go without the option in silence.
  const isKnown = Object.keys(options).every((name) => takes.includes(name));
  const { modelId = "", toolConfig = { tools: [] }, tools = [], citations = true } = options;
  const hasList = isRecord(toolConfig) && Array.isArray(toolConfig.tools);
  enforce(
    rule("options", `of ${format} may hold only ${takes.join(", ")}`, isKnown),
    rule("modelId", "must be a string", typeof modelId === "string"),
    rule("toolConfig", 'must be an object with a list of "tools"', hasList),
    rule("tools", "must be a list", Array.isArray(tools)),
    rule("citations", "must be true or false", typeof citations === "boolean"),
  );
  try {
    write({ turns: [] }, options);
  } catch (error) {
    throw asInvalidInput("options", error);
  }
  return { format, options, mark };
}

/** A file with no URL, such as one that an outage kept out of the bucket, travels in the response. */
export function writePrompt(
  source: PromptSource,
  { format, options, mark }: PromptRequest,
  urlOf: (file: HeldFile) => string | undefined,
): Prompt {
  const sources = new Map<unknown, () => PromptFile>();
  function place(as: FileSpelling, bytes: Uint8Array, mediaType: string | null = null, url?: string): object {
    const key = randomUUID();
    sources.set(key, () => ({ key, as, mediaType, url: url ?? null, data: url ? null : base64Of(bytes) }));
    return { $file: key };
  }
  const placeFile: PlaceFile = (file, as) => place(SPELLINGS[as], file.bytes, file.mediaType, urlOf(file));
  const request = formatNamed(format).write(source, { ...options, placeFile });

  const files: PromptFile[] = [];
  const prompt = JSON.stringify(request, (name, value: unknown) => {
    // A writer may place a file in a message that it then leaves out, so only those that are met here count.
    const file = name === "$file" && sources.get(value);
    if (file) files.push(file());
    // Such as Converse's redacted reasoning.
    return value instanceof Uint8Array ? place("BYTES", value) : value;
  });
  return { prompt: withIntegersUnmarked(prompt, mark), files };
}
