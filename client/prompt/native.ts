// The shape of a turn's `native`, and what in it is reasoning. The redaction Lambda imports this file.

import { isRecord, type Json, type JsonObject } from "../json.js";

export type Format =
  "converse" | "openai" | "ai-sdk" | "langchain" | "anthropic" | "responses" | "openai-agents";

export interface Native {
  readonly v: 1;
  readonly format?: Format;
  /** The message as it came, written as native-json.ts says. Absent if the portable view says it all. */
  readonly message?: JsonObject;
  /** The ids and names of the turn's calls, if a prompt for another model would have to change one. */
  readonly calls?: readonly { readonly id: string; readonly name: string }[];
  /** The message had reasoning, a signature or a file, which is no longer here. */
  readonly stripped?: true;
  /** The turn is `partial` because the model has more to say, and not because it was cut off. */
  readonly paused?: true;
  /** The turn was masked or cut after a model had seen it, which voids the signatures of so many later turns. */
  readonly voids?: number;
  /** In a draft, what `voids` would be: a later turn of the same save has reasoning. Never stored. */
  readonly signedAhead?: number;
}

/** A tool's input or output. Its keys are the tool's own, and mean nothing to a provider. */
export const PAYLOAD_KEY = /^(input|args|arguments|json|value|result|artifact)$/;

const REASONING = /reasoning|thinking/i;
const THOUGHT_SIGNATURE = /thought_?signature/i;
const ITEM_ID_KEY = /item_?id|call_ids/i;

/** Undefined for what another program, or a later version, wrote there. */
export function asNative(value: unknown): Native | undefined {
  if (!isRecord(value) || value.v !== 1) return undefined;
  const isOurs = typeof value.format === "string" || "voids" in value || "signedAhead" in value;
  return isOurs && isRecord(value.message ?? {}) ? (value as unknown as Native) : undefined;
}

export function isCutOff({
  partial,
  native,
}: {
  readonly partial?: boolean | null;
  readonly native?: unknown;
}): boolean {
  return Boolean(partial) && !asNative(native)?.paused;
}

export function isEmpty(value: unknown): boolean {
  return typeof value === "object" ? Object.values(value ?? {}).every(isEmpty) : (value ?? "") === "";
}

export function isReasoningPart(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (typeof part.type === "string" && REASONING.test(part.type)) return true;
  return part.thought === true || isRecord(part.reasoningContent);
}

type FieldTest = (key: string, value: Json, owner: JsonObject) => boolean;

const isReasoningField: FieldTest = (key, value) =>
  REASONING.test(key) && ["string", "object"].includes(typeof value) && !isEmpty(value);

/** Gemini's reasoning, encrypted, on a call or another part. */
const isThoughtSignature: FieldTest = (key, value) => THOUGHT_SIGNATURE.test(key) && !isEmpty(value);

const isAnyReasoning: FieldTest = (...field) => isReasoningField(...field) || isThoughtSignature(...field);

/** A provider that is sent the id of an item looks for the reasoning that came before it. */
const isItemId: FieldTest = (key, _, owner) =>
  ITEM_ID_KEY.test(key) ||
  (key === "id" && ("call_id" in owner || "content" in owner || owner.type === "text"));

/** Leaves out reasoning parts and the chosen fields, at any depth, with any field that held nothing else. */
function without(value: Json, isUnwanted: FieldTest): Json {
  if (Array.isArray(value)) {
    return value.flatMap((part) => {
      const left = isReasoningPart(part) ? null : without(part, isUnwanted);
      return isEmpty(left) && !isEmpty(part) ? [] : [left];
    });
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([key, field]): [string, Json][] => {
    if (PAYLOAD_KEY.test(key)) return [[key, field]];
    if (isUnwanted(key, field, value)) return [];
    const left = without(field, isUnwanted);
    return isEmpty(left) && !isEmpty(field) ? [] : [[key, left]];
  });
  return Object.fromEntries(entries);
}

function holdsReasoning(value: Json, isReasoning = isAnyReasoning): boolean {
  return JSON.stringify(without(value, isReasoning)) !== JSON.stringify(value);
}

export function hasReasoning(native: unknown): boolean {
  return holdsReasoning(asNative(native)?.message ?? null);
}

function stripped(native: Native, isUnwanted: FieldTest): Native | undefined {
  const { message = {}, ...rest } = native;
  const left = without(message, (...field) =>
    [isReasoningField, isItemId, isUnwanted].some((test) => test(...field)),
  ) as JsonObject;
  if (!isEmpty({ ...left, role: null })) return { ...rest, message: left, stripped: true };
  return rest.calls || rest.voids ? { ...rest, stripped: true } : undefined;
}

/** Undefined if nothing is left, and the same object if it had no reasoning. */
export function withoutReasoning(native: unknown): unknown {
  const ours = asNative(native);
  if (ours) return hasReasoning(ours) ? stripped(ours, isThoughtSignature) : native;
  if (!holdsReasoning((native ?? null) as Json)) return native;
  const left = without(native as Json, isAnyReasoning);
  return isEmpty(left) ? undefined : left;
}

/** As later exchanges show a reply. Thought signatures stay, since Gemini takes them back in any prompt. */
export function asEarlier(native: Native): Native | undefined {
  return holdsReasoning(native.message ?? null, isReasoningField) ? stripped(native, () => false) : native;
}

/** Its reasoning may lack a signature, and its ids may name items that the provider never kept. */
export function asCutOff(native: Native): Native | undefined {
  return native.message ? stripped(native, () => false) : native;
}

export function withoutSignatures(native: Native): Native | undefined {
  return stripped(native, (key) => /signature/i.test(key));
}
