// Reads the JSON that a caller sends in a String. No error here quotes any of it.

import { ArgumentError, MemoryError } from "../../client/errors.js";
import { isRecord } from "../../client/json.js";
import type { ReplyFileInput } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?[1-9]\d{15,}$/;
const MARKED_INTEGER = /"([\da-f-]{36})(-?\d+)"/g;

type Reviver = (key: string, value: unknown) => unknown;

function parse(field: string, json: string, revive?: Reviver): unknown {
  try {
    return JSON.parse(json, revive);
  } catch {
    throw new MemoryError(invalidInput(field, "must be JSON. Even plain text goes in double quotes"));
  }
}

/** An integer that JavaScript would round, which is usually an id, becomes a string of `mark` and its digits. */
export function parseJson(field: string, json: string, mark: string, revive?: Reviver): unknown {
  // First as it came, since the search for integers is slow on a string that never ends.
  parse(field, json);
  const quoted = json.replace(STRING_OR_NUMBER, (token) =>
    LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token,
  );
  return parse(field, quoted, revive);
}

/** Makes integers again of those that `parseJson` marked with this UUID. */
export function withIntegersUnmarked(json: string, mark: string): string {
  return json.replace(MARKED_INTEGER, (text, found, digits: string) => (found === mark ? digits : text));
}

export function bytesIn(field: string, base64: string): Uint8Array {
  if (/[^\w+/=\s-]/.test(base64)) throw new MemoryError(invalidInput(field, "must be base64"));
  return new Uint8Array(Buffer.from(base64, "base64"));
}

/** The reply as an SDK would give it, with each file's bytes in their place. */
export function readReply(json: string, files: readonly ReplyFileInput[]): unknown {
  const bytes = new Map<unknown, Uint8Array>(
    files.map(({ key, data }) => [key, bytesIn("A file's data", data)]),
  );
  // A long integer stays a string of its digits, which is how the client stores a bigint.
  return parseJson("reply", json, "", (_, value) => (isRecord(value) && bytes.get(value.$file)) || value);
}

/** Any other TypeError or RangeError is the runtime's, on meeting a shape that no provider has, and may quote it. */
export function asInvalidInput(field: string, error: unknown): unknown {
  if (error instanceof ArgumentError)
    return new MemoryError({ type: "InvalidInput", message: error.message });
  if (!(error instanceof TypeError || error instanceof RangeError)) return error;
  return new MemoryError(invalidInput(field, "has a shape that cannot be read"));
}
