// A request's body, and what a reply means.

import type { TurnEvent } from "../../model/api.js";
import { type ArgsOf, documentOf, type FieldName, nameAt } from "../../model/documents.js";
import { ERROR_TYPES, type Failure, invalidInput, type Reason, unavailable } from "../../model/errors.js";
import { type IamField, JSON_FIELDS, OPERATIONS } from "../../model/operations.js";
import { MemoryError } from "../errors.js";

/** A field's arguments, or its `input` if it takes one. */
export type InputOf<Field extends FieldName> =
  ArgsOf<Field> extends { input: infer Input extends object } ? Input : ArgsOf<Field>;

/** A turn's event as its own mutation returns it: never partial. */
export type TurnResult = { readonly [Key in keyof TurnEvent]: NonNullable<TurnEvent[Key]> };

/** One field of a request. */
export interface FieldCall<Field = IamField> {
  readonly field: Field;
  readonly args: object;
}

export type FieldCalls<Field = IamField> = readonly [FieldCall<Field>, ...FieldCall<Field>[]];

export interface GraphqlError {
  readonly errorType?: string | null;
  readonly message?: string;
  readonly errorInfo?: { readonly reason?: Reason } | null;
  readonly path?: readonly unknown[] | null;
}

export interface Payload {
  readonly data?: Record<string, unknown> | null;
  readonly errors?: readonly GraphqlError[];
}

function variablesOf({ field, args }: FieldCall<FieldName>, position: number): [string, unknown][] {
  const types = OPERATIONS[field].args;
  const values = Object.entries("input" in types ? { input: args } : args);
  // A misspelt `customerId` must not turn into a read with no owner check.
  const stray = values.find(([name, value]) => !(name in types) && value !== undefined);
  if (stray) throw new MemoryError(invalidInput(stray[0], `is not an argument of ${field}`));
  return values.map(([name, value]) => [nameAt(name, position), withJsonText(name, value)]);
}

function withJsonText(name: string, value: unknown): unknown {
  if (value === null || value === undefined) return value;
  if (JSON_FIELDS.includes(name)) return JSON.stringify(value);
  if (name !== "input") return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withJsonText(key, member)]));
}

export function encode(calls: FieldCalls<FieldName>): string {
  const [first, ...others] = calls;
  const query = documentOf(first.field, ...others.map(({ field }) => field));
  return JSON.stringify({ query, variables: Object.fromEntries(calls.flatMap(variablesOf)) });
}

/** Undefined if the text is not JSON, such as a gateway's error page. */
export function decode(text: string): unknown {
  try {
    const payload: unknown = JSON.parse(text);
    parseJsonFields(payload);
    return payload;
  } catch {
    return undefined;
  }
}

/** In place, since a reviver makes `JSON.parse` several times slower. */
function parseJsonFields(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const members = value as Record<string, unknown>;
  for (const key of Object.keys(members)) {
    const member = members[key];
    if (typeof member === "string" && JSON_FIELDS.includes(key)) members[key] = JSON.parse(member);
    else parseJsonFields(member);
  }
}

/** AppSync's own message can quote the request, so only the name of the variable is passed on. */
function notInSchema(message: string): Failure {
  const name = /^Variable ['"]\$?([\w.]+)['"]/.exec(message)?.[1]?.replace(/_\d+/, "");
  return invalidInput(
    name ?? "The request",
    "does not fit the API's schema. Check each field's name and type",
  );
}

function failureOf({ errorType, errorInfo, message = "" }: GraphqlError, status: number): Failure {
  const type = ERROR_TYPES.find((known) => known === errorType);
  if (type) return { type, message, reason: errorInfo?.reason };
  const cause = errorType ?? `HTTP ${status}`;
  if (status === 401 || status === 403 || errorType === "UnauthorizedException") {
    const advice = "Check the credentials, their grant, the region and the clock.";
    return { type: "Unauthorized", message: `The API refused this caller (${cause}). ${advice}` };
  }
  if (status === 413) return invalidInput("The request", "is too large");
  const isRefusal = errorType ? /^(BadRequest|Malformed|Unsupported)/.test(errorType) : message !== "";
  return isRefusal && status < 429 ? notInSchema(message) : unavailable(cause);
}

export function errorOf(error: GraphqlError = {}, status = 200): MemoryError {
  return new MemoryError(failureOf(error, status));
}

/** Each field's value or error. One field can fail while the others succeed. */
export function resultsOf(
  calls: FieldCalls<FieldName>,
  status: number,
  payload: Payload | undefined,
): unknown[] {
  const errors = payload?.errors ?? [];
  const data = payload?.data;
  if (!data) throw errorOf(errors[0], status);
  return calls.map(({ field }, position) => {
    const name = nameAt(field, position);
    const error = errors.find(({ path }) => (path?.[0] ?? name) === name);
    return error ? errorOf(error, status) : data[name];
  });
}
