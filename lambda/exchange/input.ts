// Reads the JSON that a caller sends in a String. No error here quotes any of it.

import { MemoryError } from "../../client/errors.js";
import { isRecord } from "../../client/json.js";
import type { ReplyFileInput } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?[1-9]\d{15,}$/;

export function parseJson(
  field: string,
  json: string,
  revive?: (key: string, value: unknown) => unknown,
): unknown {
  try {
    return JSON.parse(json, revive);
  } catch {
    throw new MemoryError(invalidInput(field, "must be JSON. Even plain text goes in double quotes"));
  }
}

/** JavaScript would round such an integer, which is usually an id. The client keeps a bigint as a string too. */
function withLongIntegersQuoted(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) =>
    LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

export function bytesIn(field: string, base64: string): Uint8Array {
  if (/[^\w+/=\s-]/.test(base64)) throw new MemoryError(invalidInput(field, "must be base64"));
  return new Uint8Array(Buffer.from(base64, "base64"));
}

/** The reply as an SDK would give it, with each file's bytes in their place. */
export function readReply(json: string, files: readonly ReplyFileInput[]): unknown {
  // First as it came, since the search for integers is slow on a string that never ends.
  parseJson("reply", json);
  const bytes = new Map<unknown, Uint8Array>(
    files.map(({ key, data }) => [key, bytesIn("A file's data", data)]),
  );
  return parseJson(
    "reply",
    withLongIntegersQuoted(json),
    (_, value) => (isRecord(value) && bytes.get(value.$file)) || value,
  );
}

/**
 * The client refuses what it cannot read with a TypeError, in a sentence that names no content. Any other TypeError
 * or RangeError is the runtime's, on meeting a shape that no provider has, and may quote it.
 */
export function asInvalidInput(field: string, error: unknown): unknown {
  if (!(error instanceof TypeError || error instanceof RangeError)) return error;
  const isOurs = !("code" in error) && error.message.endsWith(".");
  return new MemoryError(
    isOurs
      ? { type: "InvalidInput", message: error.message }
      : invalidInput(field, "has a shape that cannot be read"),
  );
}
