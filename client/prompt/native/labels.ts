// Asks a message's own reader what is in it, and takes out the parts and fields of some kinds.
// The redaction Lambda imports this file.

import { isRecord, type Json, type JsonObject } from "../../json.js";
import { isEmpty, type Kind, type Part, PAYLOAD_KEYS, type Reader } from "../parts.js";
import { aiSdkReader } from "../providers/ai-sdk/read.js";
import { anthropicReader } from "../providers/anthropic/read.js";
import { converseReader } from "../providers/converse/read.js";
import { langChainReader, unknownReader } from "../providers/langchain/read.js";
import { openAIReader } from "../providers/openai/read.js";
import { responsesReader } from "../providers/responses/read.js";
import type { Fields, Format } from "../types.js";
import { asNative, type Native } from "./native.js";

const READERS: Readonly<Partial<Record<Format, Reader>>> = {
  converse: converseReader,
  anthropic: anthropicReader,
  openai: openAIReader,
  responses: responsesReader,
  "openai-agents": responsesReader,
  "ai-sdk": aiSdkReader,
  langchain: langChainReader,
};

interface Message {
  readonly format: Format;
  readonly message?: Fields;
}

export function readerOf({ format }: Message): Reader {
  return READERS[format] ?? unknownReader;
}

export function partsIn(native: Message | undefined): Part[] {
  return native?.message ? readerOf(native).partsIn(native.message) : [];
}

/** Leaves out each unwanted part and field, with any field that held nothing else. */
function without(message: JsonObject, reader: Reader, isUnwanted: (kind: Kind) => boolean): JsonObject {
  const unwanted = new Set<unknown>(
    reader.partsIn(message).flatMap(({ kind, raw }) => (isUnwanted(kind) ? [raw] : [])),
  );
  const sifted = (value: Json, path: string): Json => {
    if (Array.isArray(value))
      return value.flatMap((item) => (unwanted.has(item) ? [] : [sifted(item, path)]));
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).flatMap(([key, field]): [string, Json][] => {
      if (PAYLOAD_KEYS.has(key) || isEmpty(field)) return [[key, field]];
      const kind = reader.kindOfField(key, path, value);
      const left =
        unwanted.has(field) || (kind && isUnwanted(kind))
          ? null
          : sifted(field, path ? `${path}.${key}` : key);
      return isEmpty(left) ? [] : [[key, left]];
    });
    return Object.fromEntries(entries);
  };
  return sifted(message, "") as JsonObject;
}

/** Undefined if the message has none. */
function lessReasoning(message: JsonObject, reader: Reader): JsonObject | undefined {
  const left = without(message, reader, (kind) => kind === "reasoning" || kind === "signature");
  return JSON.stringify(left) === JSON.stringify(message) ? undefined : left;
}

export function hasReasoning(native: unknown): boolean {
  const ours = asNative(native);
  return Boolean(ours?.message && lessReasoning(ours.message, readerOf(ours)));
}

/** Undefined if nothing is left, and the same object if it had no reasoning. */
export function withoutReasoning(native: unknown): unknown {
  const ours = asNative(native);
  if (!ours) {
    const left = lessReasoning({ native: (native ?? null) as Json }, unknownReader);
    return left ? left.native : native;
  }
  const { message, ...rest } = ours;
  const left = message && lessReasoning(message, readerOf(ours));
  if (!left) return native;
  if (!isEmpty({ ...left, role: null })) return { ...rest, message: left };
  return rest.calls || rest.paused ? rest : undefined;
}

/**
 * A reply as a later exchange shows it, with only the kinds that are known to last: reasoning is bound to its
 * prompt, and a container or an item id expires. Gemini takes its signatures back in any prompt.
 * Undefined if it has citations, since what they point to may have left the prompt.
 */
export function lastingPartOf(native: Native, more: readonly Kind[] = []): JsonObject | undefined {
  if (!native.message || partsIn(native).some(({ kind }) => kind === "cited")) return undefined;
  const lasting: Kind[] = ["text", "call", "signature", ...more];
  return without(native.message, readerOf(native), (kind) => !lasting.includes(kind));
}
