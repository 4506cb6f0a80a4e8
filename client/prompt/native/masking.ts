// Masks a turn's `native`. A signed block or a file is kept whole or not at all: changed, it would be refused.

import { isDeepStrictEqual } from "node:util";
import { isRecord, type Json, type JsonObject } from "../../json.js";
import { PAYLOAD_KEYS } from "../parts.js";
import type { TurnDraft } from "../types.js";
import { compacted, decoded, encoded, isReference, mapFields } from "./json.js";
import { hasReasoning, partsIn, withoutReasoning } from "./labels.js";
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
/** Any provider may seal a part that no reader knows, so seals are known by their names. */
const SEAL_KEY = /signature|encrypted|redacted|^(\$bytes|base64)$/i;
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

function hasSeal(fields: JsonObject): boolean {
  return Object.entries(fields).some(
    ([key, field]) =>
      (SEAL_KEY.test(key) && Boolean(field)) ||
      (typeof field === "string" && (key === "data" || field.startsWith("data:"))),
  );
}

function holdsSeal(value: Json): boolean {
  if (Array.isArray(value)) return value.some(holdsSeal);
  if (!isRecord(value)) return false;
  // The AI SDK puts a tool's files in a list under `value`.
  const isOpaque = (key: string): boolean => PAYLOAD_KEYS.has(key) && value.type !== "content";
  return hasSeal(value) || Object.entries(value).some(([key, field]) => !isOpaque(key) && holdsSeal(field));
}

/** `after`, with each signed block and file put back as it is in `before`. */
function resealed(before: Json, after: Json): Json {
  if (Array.isArray(before) && Array.isArray(after)) {
    return before.map((part, at) => (holdsSeal(part) ? part : (after[at] ?? null)));
  }
  if (!isRecord(before) || !isRecord(after)) return after;
  if (hasSeal(before)) return before;
  return mapFields(after, (field, key) => resealed(before[key] ?? null, field));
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

  const whole = resealed(before, after) as JsonObject;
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
  return isDeepStrictEqual(resealed(before, after), after) ? { kept: after } : {};
}
