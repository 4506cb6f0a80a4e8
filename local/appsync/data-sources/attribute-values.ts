import { isObject, type JsonObject, mapValues } from "../json.js";
import { badRequest, objectAt } from "./request.js";

/** A value in DynamoDB's wire format. */
export interface AttributeValue {
  readonly S?: string;
  readonly N?: string;
  readonly B?: string;
  readonly BOOL?: boolean;
  readonly NULL?: true;
  readonly SS?: string[];
  readonly NS?: string[];
  readonly BS?: string[];
  readonly L?: AttributeValue[];
  readonly M?: Item;
}

export type Item = Record<string, AttributeValue>;

/** From AppSync's typed values, where a number is a number and null is `{NULL: null}`. */
export function toItem(path: string, values: unknown): Item {
  return mapValues(objectAt(path, values), (value) => toAttributeValue(path, value));
}

function toAttributeValue(path: string, typed: unknown): AttributeValue {
  const [entry, extra] = isObject(typed) ? Object.entries(typed) : [];
  const [type, value] = entry && !extra ? entry : [];
  if ((type === "S" || type === "B") && typeof value === "string") return { [type]: value };
  if (type === "N" && isNumeric(value)) return { N: String(value) };
  if (type === "BOOL" && typeof value === "boolean") return { BOOL: value };
  if (type === "NULL" && (value === null || value === true)) return { NULL: true };
  if (type === "M") return { M: toItem(path, value) };
  if (Array.isArray(value)) {
    if (type === "L") return { L: value.map((member) => toAttributeValue(path, member)) };
    if (type === "NS" && value.every(isNumeric)) return { NS: value.map(String) };
    if ((type === "SS" || type === "BS") && value.every((member) => typeof member === "string"))
      return { [type]: value };
  }
  return badRequest(`Expected typed values, such as {S: "text"}, in ${path}.`);
}

function isNumeric(value: unknown): value is number | string {
  return typeof value === "number" || typeof value === "string";
}

/** To plain JSON. Binary stays base64. */
export function fromItem(item: Item): JsonObject {
  return mapValues(item, fromAttributeValue);
}

function fromAttributeValue(value: AttributeValue): unknown {
  if (value.N !== undefined) return Number(value.N);
  if (value.M) return fromItem(value.M);
  return (
    value.S ??
    value.B ??
    value.BOOL ??
    value.SS ??
    value.BS ??
    value.NS?.map(Number) ??
    value.L?.map(fromAttributeValue) ??
    null
  );
}
