import { isDeepStrictEqual } from "node:util";
import { type JsonObject, own } from "../json.js";

export type Filter = (payload: unknown) => boolean;

const MAX_GROUPS = 10;
const MAX_FIELDS = 5;
const MAX_NESTING = 5;
const MAX_STRING_LENGTH = 256;
const MAX_VALUES = new Map([
  ["in", 5],
  ["notIn", 5],
  ["containsAny", 20],
  ["between", 2],
]);

/** The sign of the difference, or NaN, which fails every comparison, if the two have no order. */
function order(a: unknown, b: unknown): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return typeof a === "string" && typeof b === "string"
    ? Buffer.compare(Buffer.from(a), Buffer.from(b))
    : NaN;
}

function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole)) return whole.includes(part);
  return typeof whole === "string" && typeof part === "string" && whole.includes(part);
}

/** An operator that takes one value gets a list of one. */
const OPERATORS = new Map<string, (actual: unknown, values: unknown[]) => boolean>([
  ["eq", (actual, [value]) => actual === value],
  ["ne", (actual, [value]) => actual !== value],
  ["lt", (actual, [value]) => order(actual, value) < 0],
  ["le", (actual, [value]) => order(actual, value) <= 0],
  ["gt", (actual, [value]) => order(actual, value) > 0],
  ["ge", (actual, [value]) => order(actual, value) >= 0],
  ["between", (actual, [low, high]) => order(actual, low) >= 0 && order(actual, high) <= 0],
  ["in", (actual, values) => values.includes(actual)],
  ["notIn", (actual, values) => !values.includes(actual)],
  ["contains", (actual, [value]) => contains(actual, value)],
  ["notContains", (actual, [value]) => !contains(actual, value)],
  ["containsAny", (actual, values) => values.some((value) => contains(actual, value))],
  [
    "beginsWith",
    (actual, [value]) => typeof actual === "string" && typeof value === "string" && actual.startsWith(value),
  ],
]);

/** Compares a subscription's arguments with the result's fields. Null matches only what is unset. */
export function argumentFilter(args: JsonObject): Filter {
  const wanted = Object.entries(args);
  return (payload) => wanted.every(([name, value]) => isDeepStrictEqual(own(payload, name) ?? null, value));
}

/** Compiles `{filterGroup: [{filters: [{fieldName, operator, value}]}]}`, within AppSync's limits. */
export function enhancedFilter(definition: unknown): Filter {
  const groups = listOf("filterGroup", own(definition, "filterGroup"), MAX_GROUPS).map((group) =>
    listOf("filters", own(group, "filters"), MAX_FIELDS).map(compileCondition),
  );
  const weights = groups.map((group) => group.reduce((product, { weight }) => product * weight, 1));
  if (weights.reduce((sum, weight) => sum + weight) > MAX_GROUPS) {
    invalid(`it has more than ${MAX_GROUPS} groups, counting each value of an in`);
  }
  return (payload) => groups.some((group) => group.every(({ holds }) => holds(payload)));
}

function compileCondition(condition: unknown): { holds: Filter; weight: number } {
  const [fieldName, operator, value] = ["fieldName", "operator", "value"].map((key) => own(condition, key));
  if (typeof fieldName !== "string" || typeof operator !== "string")
    invalid("fieldName and operator must be strings");
  const test = OPERATORS.get(operator) ?? invalid(`there is no operator ${operator}`);
  const path = fieldName.split(".");
  if (path.length > MAX_NESTING) invalid(`fieldName is nested more than ${MAX_NESTING} deep`);
  const maxValues = MAX_VALUES.get(operator);
  const values = maxValues ? listOf(operator, value, maxValues) : [value];
  if (!values.every(isComparable)) {
    invalid(`a value must be a number, a boolean, or a string of ${MAX_STRING_LENGTH} characters at most`);
  }
  return {
    holds: (payload) => test(path.reduce(own, payload), values),
    weight: operator === "in" ? values.length : 1,
  };
}

function isComparable(value: unknown): boolean {
  return typeof value === "string"
    ? value.length <= MAX_STRING_LENGTH
    : typeof value === "number" || typeof value === "boolean";
}

function listOf(name: string, value: unknown, max: number): unknown[] {
  return Array.isArray(value) && value.length > 0 && value.length <= max
    ? value
    : invalid(`${name} takes a list of 1 to ${max}`);
}

function invalid(cause: string): never {
  throw new TypeError(`Invalid subscription filter: ${cause}.`);
}
