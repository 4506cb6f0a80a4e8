// Writes a provider's message as JSON, and reads it back. An object whose one key starts with "$" stands for
// bytes, a URL, or text or a file that the turn holds already. A provider's own "$" keys get a second "$".

import { isRecord, type Json, type JsonObject } from "../../json.js";
import type { Fields, FileSpelling, TurnDraft } from "../types.js";
import { wellFormed } from "../wording.js";

/** Shorter text takes less room than a reference to it. */
const MIN_SHARED_LENGTH = 12;

/** Stands for the data of the turn's attachment at `position`. */
export class FileReference {
  constructor(
    readonly position: number,
    readonly as: FileSpelling,
  ) {}
}

export function base64Of(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("base64");
}

export function mapFields<From, To>(
  fields: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]));
}

/** As `JSON.stringify` sees a value, except that nothing makes it throw. */
function toPlain(value: unknown, keepsTypes: boolean, parents: readonly unknown[] = []): Json {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value !== "object" || value === null || parents.includes(value)) return null;
  if (value instanceof Uint8Array || value instanceof ArrayBuffer) {
    const base64 = base64Of(new Uint8Array(value));
    return keepsTypes ? { $bytes: base64 } : base64;
  }
  if (value instanceof FileReference)
    return { $file: [value.position, value.as === "dataUrl" ? "url" : value.as] };
  if (keepsTypes && value instanceof URL) return { $url: value.href };
  const inner = (item: unknown): Json => toPlain(item, keepsTypes, [...parents, value]);
  if ("toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON.call(value));
  if (Array.isArray(value)) return value.map(inner);
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, field]) => field !== undefined && typeof field !== "function")
      .map(([key, field]) => [keepsTypes && key.startsWith("$") ? `$${key}` : key, inner(field)]),
  );
}

export function jsonText(value: unknown): string {
  return JSON.stringify(toPlain(value, false));
}

export function encoded(message: Fields): JsonObject {
  return toPlain(message, true) as JsonObject;
}

/** What a reference can point to, by position. */
function textsOf({ content, toolCalls }: TurnDraft): string[] {
  return [content ?? "", ...(toolCalls ?? []).map((call) => call.arguments)];
}

export function isReference(value: unknown): boolean {
  return isRecord(value) && ("$text" in value || "$json" in value || "$file" in value);
}

/** Refers to the turn's content and arguments instead of repeating them. */
export function compacted(message: JsonObject, turn: TurnDraft): JsonObject {
  const texts = textsOf(turn);
  const compact = (value: Json): Json => {
    if (isReference(value)) return value;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const position = text.length < MIN_SHARED_LENGTH ? -1 : texts.indexOf(text);
    if (position >= 0 && typeof value === "string") return { $text: position };
    if (position >= 0 && !text.includes('"$')) return { $json: position };
    if (Array.isArray(value)) return value.map(compact);
    return isRecord(value) ? mapFields(value, compact) : value;
  };
  return mapFields(message, compact);
}

type ReadFile = (reference: FileReference) => unknown;

function decode(value: Json, texts: string[], readFile: ReadFile): unknown {
  if (typeof value === "string") return wellFormed(value);
  if (Array.isArray(value)) return value.map((item) => decode(item, texts, readFile));
  if (!isRecord(value)) return value;
  if (typeof value.$bytes === "string") return new Uint8Array(Buffer.from(value.$bytes, "base64"));
  if (Array.isArray(value.$file)) {
    const [position, as] = value.$file as [number, "bytes" | "base64" | "url"];
    return readFile(new FileReference(position, as === "url" ? "dataUrl" : as));
  }
  if (typeof value.$url === "string") return new URL(value.$url);
  if (typeof value.$text === "number") return wellFormed(texts[value.$text] ?? "");
  if (typeof value.$json === "number") return JSON.parse(wellFormed(texts[value.$json] ?? ""));
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key.replace(/^\$/, ""), decode(field, texts, readFile)]),
  );
}

/** Undefined if masking has spoiled a URL, or JSON that the message refers to. */
export function decoded(
  message: JsonObject,
  turn: TurnDraft,
  readFile: ReadFile = (reference) => reference,
): Fields | undefined {
  try {
    return decode(message, textsOf(turn), readFile) as Fields;
  } catch {
    return undefined;
  }
}
