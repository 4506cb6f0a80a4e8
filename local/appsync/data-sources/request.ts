import type { Outcome } from "../../types.js";
import { FieldError } from "../errors.js";
import { isObject, type JsonObject } from "../json.js";

/** Sends what a request handler returned. A failure's `type` becomes `ctx.error.type`. */
export type DataSource = (request: unknown) => Promise<Outcome<unknown>>;

/** A request that AppSync cannot send fails the field, and never reaches the response handler. */
export function badRequest(message: string): never {
  throw new FieldError(message, "MappingTemplate");
}

export function objectAt(path: string, value: unknown): JsonObject {
  return isObject(value) ? value : badRequest(`Expected an object at ${path}.`);
}

/** The object's members, without the null ones. Any member that is not in `known` is refused. */
export function membersAt(path: string, value: unknown, known: readonly string[]): JsonObject {
  const entries = Object.entries(objectAt(path, value));
  for (const [key] of entries) if (!known.includes(key)) badRequest(`Unsupported element '${path}[${key}]'.`);
  return Object.fromEntries(entries.filter(([, member]) => member !== null));
}
