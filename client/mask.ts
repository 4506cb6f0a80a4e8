// Masks every field that can hold what someone wrote, with the hook that a caller gives as the option `redact`.

import type { AttachmentInput, ToolCallInput } from "../model/api.js";
import { JSON_FIELDS } from "../model/operations.js";
import { type FieldKind, turnFields } from "../model/turn-fields.js";
import { isGiven } from "../model/values.js";
import { fittedName } from "./attachments/files.js";
import { type MaskedNative, maskNative } from "./prompt/native/masking.js";
import type { TurnDraft } from "./prompt/types.js";
import { type Json, parseObject } from "./json.js";

export type Redact = (text: string) => string | Promise<string>;

type Masker = (value: never, hook: Redact) => Promise<unknown>;

async function maskText(text: string, hook: Redact): Promise<string> {
  const masked: unknown = await hook(text);
  if (typeof masked !== "string") throw new TypeError("redact must return a string.");
  return masked;
}

/** Value by value, so that the result is still JSON. A card number can be a number, too. */
async function maskJson(value: Json, hook: Redact): Promise<Json> {
  if (value === null || typeof value === "boolean") return value;
  if (Array.isArray(value)) return Promise.all(value.map((item) => maskJson(item, hook)));
  if (typeof value === "object") {
    const entries = Object.entries(value).map(async ([key, item]) => [key, await maskJson(item, hook)]);
    return Object.fromEntries(await Promise.all(entries)) as Json;
  }
  const masked = await maskText(String(value), hook);
  return masked === String(value) ? value : masked;
}

function maskValue(value: unknown, hook: Redact): Promise<Json> {
  return maskJson(JSON.parse(JSON.stringify(value)) as Json, hook);
}

/** Arguments with nothing to mask keep the model's spelling. */
async function maskArguments(text: string, hook: Redact): Promise<string> {
  const input = parseObject(text);
  if (!input) return maskText(text, hook);
  const masked = JSON.stringify(await maskJson(input, hook));
  return masked === JSON.stringify(input) ? text : masked;
}

function maskCalls(calls: readonly ToolCallInput[], hook: Redact): Promise<ToolCallInput[]> {
  return Promise.all(
    calls.map(async (call) => ({ ...call, arguments: await maskArguments(call.arguments, hook) })),
  );
}

/** A mask can be longer than what it hides, and must not get the turn refused. */
function maskNames(files: readonly AttachmentInput[], hook: Redact): Promise<AttachmentInput[]> {
  return Promise.all(
    files.map(async (file) =>
      file.name ? { ...file, name: fittedName(await maskText(file.name, hook)) } : file,
    ),
  );
}

const MASKERS_BY_KIND: Record<FieldKind, Masker | undefined> = {
  text: maskText,
  calls: maskCalls,
  json: maskValue,
  files: maskNames,
  // It refers to the other fields, so it is masked after them.
  native: undefined,
  role: undefined,
  id: undefined,
  ids: undefined,
  flag: undefined,
  usage: undefined,
};

/** By the name of an input's field. */
const MASKERS: Record<string, Masker | undefined> = {
  text: maskText,
  reason: maskText,
  comment: maskText,
  query: maskText,
  ...Object.fromEntries(JSON_FIELDS.map((name) => [name, maskValue])),
  ...Object.fromEntries(turnFields().map(({ name, kind }) => [name, MASKERS_BY_KIND[kind]])),
};

async function maskFields<Input extends object>(input: Input, hook: Redact): Promise<Input> {
  const result = { ...input } as Record<string, unknown>;
  for (const [field, mask] of Object.entries(MASKERS)) {
    const value = result[field];
    if (mask && isGiven(value)) result[field] = await mask(value as never, hook);
  }
  return result as Input;
}

/** `whole` is the turn's `native` with any signed block that masking would have changed. */
export async function maskTurn<Turn extends TurnDraft>(
  draft: Turn,
  hook: Redact,
): Promise<{ turn: Turn } & Pick<MaskedNative, "whole">> {
  const turn = await maskFields(draft, hook);
  if (!isGiven(draft.native)) return { turn };
  const { kept, whole } = await maskNative(draft, turn, (value) => maskJson(value, hook));
  return { turn: { ...turn, native: kept }, whole };
}

export async function maskInput<Input extends object>(input: Input, hook?: Redact): Promise<Input> {
  if (!hook) return input;
  return "native" in input
    ? (await maskTurn(input as Input & TurnDraft, hook)).turn
    : maskFields(input, hook);
}
