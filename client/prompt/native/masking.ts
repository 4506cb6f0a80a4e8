// Masks a turn's `native`. A signed block or a file is kept whole or not at all: changed, it would be refused.

import { isDeepStrictEqual } from "node:util";
import { isRecord, type Json, type JsonObject } from "../../json.js";
import { type Kind, type Part, PAYLOAD_KEYS, type Reader } from "../parts.js";
import { unknownReader } from "../providers/langchain/read.js";
import type { TurnDraft } from "../types.js";
import { compacted, decoded, encoded, isReference, mapFields } from "./json.js";
import { hasReasoning, partsIn, readerOf, withoutReasoning } from "./labels.js";
import { asNative, type Native } from "./native.js";

/** Masks each string and number in a value. */
export type MaskJson = (value: Json) => Promise<Json>;

export interface MaskedNative {
  /** What may be stored. */
  readonly kept?: unknown;
  /** With its signed blocks as they came, if `kept` had to go without them. */
  readonly whole?: Native;
}

const STRUCTURE_KEY = /^(type|role|status|id|approvalId|call_?id|tool_?(call|use)_?id|toolName)$/i;
/** Not an address or a number, which someone may have typed. */
const WORD = /^[a-z][\w.:-]*$/i;
/** A provider checks these against a signature, or decrypts them. */
const SEALED_PARTS: readonly Kind[] = ["reasoning", "hosted", "cited"];
/** Smaller numbers outside a tool's data are positions and counts, which must stay numbers. */
const MIN_MASKED_NUMBER = 100_000;

async function masked(value: Json, mask: MaskJson, isPayload = false): Promise<Json> {
  if (isReference(value)) return value;
  if (Array.isArray(value)) return Promise.all(value.map((item) => masked(item, mask, isPayload)));
  if (typeof value === "number" && !isPayload && value < MIN_MASKED_NUMBER) return value;
  if (!isRecord(value)) return mask(value);
  if (typeof value.$bytes === "string") {
    const text = Buffer.from(value.$bytes, "base64").toString();
    return (await mask(text)) === text ? value : { $bytes: "" };
  }
  const entries = Object.entries(value).map(async ([key, field]) => {
    if (!isPayload && STRUCTURE_KEY.test(key) && typeof field === "string" && WORD.test(field))
      return [key, field];
    return [key, await masked(field, mask, isPayload || PAYLOAD_KEYS.has(key))];
  });
  return Object.fromEntries(await Promise.all(entries)) as Json;
}

/** The data of a file that was taken out of its message is a reference, which masking passes over. */
function isSealed(part: Part): boolean {
  return part.kind === "file" ? part.data !== undefined : SEALED_PARTS.includes(part.kind);
}

/** `after`, with all that must not change put back as it is in `before`. */
function resealed(before: JsonObject, after: JsonObject, reader: Reader): JsonObject {
  const parts = reader.partsIn(before).filter(isSealed);
  const sealed = new Set<unknown>(parts.map(({ raw }) => raw));
  const isSigned = (value: Json, path: string): boolean =>
    isRecord(value) &&
    Object.entries(value).some(
      ([key, field]) =>
        !PAYLOAD_KEYS.has(key) &&
        (reader.kindOfField(key, path, value) === "signature" || isSigned(field, `${path}.${key}`)),
    );
  const merged = (was: Json, is: Json, path: string): Json => {
    if (sealed.has(was) || (isRecord(was) && "$bytes" in was)) return was;
    // A signature covers the whole part that it rides on.
    if (Array.isArray(was) && Array.isArray(is))
      return was.map((part, at) => (isSigned(part, path) ? part : merged(part, is[at] ?? null, path)));
    if (!isRecord(was) || !isRecord(is)) return is;
    return mapFields(is, (field, key) => {
      if (PAYLOAD_KEYS.has(key)) return field;
      if (reader.kindOfField(key, path, was)) return was[key] ?? null;
      return merged(was[key] ?? null, field, path ? `${path}.${key}` : key);
    });
  };
  return merged(before, after, "") as JsonObject;
}

async function maskOurs(
  native: Native,
  turn: TurnDraft,
  maskedTurn: TurnDraft,
  mask: MaskJson,
): Promise<MaskedNative> {
  if (!native.message) return { kept: native };
  const message = (await masked(compacted(native.message, turn), mask)) as JsonObject;
  const [before, after] = [decoded(native.message, turn), decoded(message, maskedTurn)].map(
    (fields) => fields && encoded(fields),
  );
  if (!before || !after) return {};

  const whole = resealed(before, after, readerOf(native));
  // A card number that spans two parts is found in the content, and in neither part.
  const content = maskedTurn.content ?? "";
  const leaks =
    content !== (turn.content ?? "") &&
    partsIn({ ...native, message: after }).some((part) => "text" in part && !content.includes(part.text));
  if (leaks) return { whole: { ...native, message: whole } };
  if (isDeepStrictEqual(whole, after)) return { kept: { ...native, message } };

  const unsigned = hasReasoning(native) ? asNative(withoutReasoning(native)) : undefined;
  const { kept } = unsigned ? await maskOurs(unsigned, turn, maskedTurn, mask) : { kept: undefined };
  return { kept, whole: { ...native, message: whole } };
}

/** `maskedTurn` is `turn` with its other fields masked. */
export async function maskNative(
  turn: TurnDraft,
  maskedTurn: TurnDraft,
  mask: MaskJson,
): Promise<MaskedNative> {
  const ours = asNative(turn.native);
  if (ours) return maskOurs(ours, turn, maskedTurn, mask);
  const before = JSON.parse(JSON.stringify(turn.native)) as Json;
  const after = await mask(before);
  const whole = resealed({ native: before }, { native: after }, unknownReader);
  return isDeepStrictEqual(whole.native, after) ? { kept: after } : {};
}
