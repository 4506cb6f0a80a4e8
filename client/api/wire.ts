// A request's body, and what a reply means.

import { ERROR_TYPES, type Failure, invalidInput, unavailable } from "../../model/errors.js";
import { MemoryError } from "../errors.js";
import { FIELDS, type FieldName } from "./fields.js";

/** One field of a request. If the field takes an `input`, `args` is that. */
export interface Step {
  readonly field: FieldName;
  readonly args: object;
}

export type Steps = readonly [Step, ...Step[]];

export interface GraphqlError {
  readonly errorType?: string | null;
  readonly message?: string;
  readonly path?: readonly unknown[] | null;
}

export interface Payload {
  readonly data?: Record<string, unknown> | null;
  readonly errors?: readonly GraphqlError[];
}

/** AWSJSON travels as a string of JSON. */
const JSON_FIELDS = new Set(["pageContext", "metadata"]);

function variablesOf({ field, args }: Step): { name: string; type: string; value: unknown }[] {
  const types = FIELDS[field].args;
  const values: Record<string, unknown> = "input" in types ? { input: args } : { ...args };
  // A misspelt `customerId` must not turn into a read with no owner check.
  const stray = Object.keys(values).find((name) => !(name in types) && values[name] !== undefined);
  if (stray) throw new MemoryError(invalidInput(stray, `is not an argument of ${field}`));
  return Object.entries(types).map(([name, type]) => ({ name, type, value: values[name] }));
}

export function encode(steps: Steps): string {
  const declared: string[] = [];
  const variables: Record<string, unknown> = {};
  const calls = steps.map((step) => {
    const passed = variablesOf(step).map(({ name, type, value }) => {
      const variable = name in variables ? `${step.field}_${name}` : name;
      declared.push(`$${variable}: ${type}`);
      variables[variable] = value;
      return `${name}: $${variable}`;
    });
    return `${step.field}(${passed.join(", ")}) ${FIELDS[step.field].selection}`;
  });
  const query = `${FIELDS[steps[0].field].kind} (${declared.join(", ")}) { ${calls.join(" ")} }`;
  return JSON.stringify({ query, variables }, (key, value: unknown) =>
    JSON_FIELDS.has(key) && value !== null ? JSON.stringify(value) : value,
  );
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
    if (typeof member === "string" && JSON_FIELDS.has(key)) members[key] = JSON.parse(member);
    else parseJsonFields(member);
  }
}

/** AppSync's own message can quote the request, so only the name of the variable is passed on. */
function notInSchema(message: string): Failure {
  const name = /^Variable ['"]\$?(\w+)['"]/.exec(message)?.[1];
  return invalidInput(
    name ?? "The request",
    "does not fit the API's schema. Check each field's name and type",
  );
}

function failureOf({ errorType, message = "" }: GraphqlError, status: number): Failure {
  const type = ERROR_TYPES.find((known) => known === errorType);
  if (type) return { type, message };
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

/** Each step's value or error. One step can fail while the others succeed. */
export function resultsOf(steps: Steps, status: number, payload: Payload | undefined): unknown[] {
  const errors = payload?.errors ?? [];
  const data = payload?.data;
  if (!data) throw errorOf(errors[0], status);
  return steps.map(({ field }) => {
    const error = errors.find(({ path }) => (path?.[0] ?? field) === field);
    return error ? errorOf(error, status) : data[field];
  });
}
