// What a provider's message is made of. Each provider's reader labels its own parts, and no other code looks
// inside one.

import type { ToolCall } from "../../model/api.js";
import { isRecord } from "../json.js";
import { jsonText } from "./native/json.js";
import type { Fields } from "./types.js";
import { isBlank } from "./wording.js";

export interface FileLabel {
  readonly kind: "file";
  /** The provider's word for it, such as "image". */
  readonly word: string;
  /** Where `data` is within the part. */
  readonly path: readonly string[];
  /** Bytes, base64 or a URL. A file that the provider keeps has none. */
  readonly data?: string | Uint8Array;
  readonly mediaType?: string;
  readonly name?: string;
}

type Label =
  /** Cited text points into a document or a search, and JSON is a tool's value. */
  | { readonly kind: "text" | "cited" | "json"; readonly text: string }
  /** A call that the caller must answer. */
  | { readonly kind: "call"; readonly call: ToolCall }
  | FileLabel
  /** Hosted work is the provider's own, such as a search or a code interpreter's run. */
  | { readonly kind: "reasoning" | "hosted" | "approval" | "other" };

export type Part = Label & {
  /** The part as it came. */
  readonly raw: Fields;
  /** Its fields that a turn's content and calls have no place for. */
  readonly extra?: Fields;
};

/** A signature is Gemini's encrypted reasoning, which rides on another part. */
export type Kind = Part["kind"] | "signature";

export interface Reader {
  /** The parts of a reply, of a tool's result or of a customer's message. */
  partsIn(message: Fields): Part[];
  /** Labels a field that is more than a detail of its owner. `path` names the fields above it, with dots. */
  kindOfField(key: string, path: string, owner: Fields): Kind | undefined;
}

/** These hold a tool's input or output, whose keys are the tool's own and mean nothing to a provider. */
export const PAYLOAD_KEYS = new Set(["input", "args", "arguments", "json", "value", "result", "artifact"]);

export function isEmpty(value: unknown): boolean {
  return typeof value === "object" ? Object.values(value ?? {}).every(isEmpty) : (value ?? "") === "";
}

export function fieldsIn(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** A message's content as a list. A string stands for one part of text. */
export function partsOf(content: unknown): Fields[] {
  const parts: unknown[] = [content ?? []].flat();
  return parts
    .map((part) => (typeof part === "string" ? { type: "text", text: part } : part))
    .filter(isRecord);
}

export function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

export function textPart(raw: Fields, text: unknown, extra?: Fields, citations?: unknown): Part {
  return { kind: isEmpty(citations) ? "text" : "cited", text: firstText(text) ?? "", raw, extra };
}

export function jsonPart(raw: Fields, value: unknown): Part {
  return { kind: "json", text: jsonText(value), raw };
}

/** Some providers give a call no id. */
export function callOf(id: unknown, name: unknown, input: unknown): ToolCall {
  const text = (value: unknown): string => (["string", "number"].includes(typeof value) ? String(value) : "");
  return {
    id: text(id),
    name: text(name),
    arguments: typeof input === "string" ? input : jsonText(input ?? {}),
  };
}

function dataAt(raw: Fields, path: string[]): FileLabel["data"] {
  const value = path.reduce<unknown>((owner, key) => fieldsIn(owner)[key], raw);
  if (value instanceof URL) return value.href;
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return typeof value === "string" || value instanceof Uint8Array ? value : undefined;
}

/** `places` are the dotted paths at which this kind of part may hold its data. */
export function filePart(
  raw: Fields,
  word: string,
  places: string[],
  { mediaType, name }: { mediaType?: unknown; name?: unknown } = {},
): Part {
  const path = places.map((place) => place.split(".")).find((each) => dataAt(raw, each) !== undefined) ?? [];
  const labels = { mediaType: firstText(mediaType), name: firstText(name) };
  return { kind: "file", word, path, data: dataAt(raw, path), ...labels, raw };
}

/** Models give blank text, and refuse it. A signature may ride on it, though. */
export function withoutBlankText(parts: readonly Part[]): Part[] {
  return parts.filter((part) => !(part.kind === "text" && isBlank(part.text) && isEmpty(part.extra)));
}

export function callsIn(parts: readonly Part[]): ToolCall[] {
  return parts.flatMap((part) => (part.kind === "call" ? part.call : []));
}
