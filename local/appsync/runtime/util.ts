import { randomBytes, randomUUID } from "node:crypto";
import { parseDateTime } from "../date-time.js";
import { isObject, type JsonObject, mapValues } from "../json.js";
import { javaRegex } from "./java-regex.js";
import { only, type Realm, unsupported } from "./realm.js";

const CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** The members of `util` that do not depend on the request. */
export function pureUtil(realm: Realm): JsonObject {
  return {
    autoId: (): string => randomUUID(),
    autoUlid,
    matches: (pattern: unknown, value: unknown): boolean =>
      javaRegex(text(pattern), "whole").test(text(value)),
    base64Encode: (value: unknown): string => Buffer.from(text(value)).toString("base64"),
    base64Decode,
    time: only("util.time", {
      nowISO8601: (): string => new Date().toISOString(),
      nowEpochSeconds: (): number => Math.floor(Date.now() / 1000),
      nowEpochMilliSeconds: (): number => Date.now(),
      parseISO8601ToEpochMilliSeconds: (value: unknown): number =>
        parseDateTime(text(value)) ?? unsupported("A time that is not ISO 8601 with an offset"),
      epochMilliSecondsToISO8601: (value: unknown): string =>
        Number.isInteger(value)
          ? new Date(Number(value)).toISOString()
          : unsupported("A time that is not a whole number"),
    }),
    dynamodb: only(
      "util.dynamodb",
      mapValues(
        DYNAMODB,
        (convert) =>
          (value: never): unknown =>
            realm.adopt(convert(value)),
      ),
    ),
  };
}

const DYNAMODB: Record<string, (value: never) => unknown> = {
  toDynamoDB,
  toMapValues,
  toString: (S: string) => ({ S }),
  toStringSet: (SS: string[]) => ({ SS }),
  toNumber: (N: number) => ({ N }),
  toNumberSet: (NS: number[]) => ({ NS }),
  toBinary: (B: string) => ({ B }),
  toBinarySet: (BS: string[]) => ({ BS }),
  toBoolean: (BOOL: boolean) => ({ BOOL }),
  toNull: () => ({ NULL: null }),
  toList: toDynamoDB,
  toMap: toDynamoDB,
};

function toDynamoDB(value: unknown): JsonObject {
  if (typeof value === "string") return { S: value };
  if (typeof value === "number") return { N: value };
  if (typeof value === "boolean") return { BOOL: value };
  if (Array.isArray(value)) return { L: value.map(toDynamoDB) };
  // AWS does not say whether an undefined member is dropped or stored as null. This stores null,
  // the worse case, so that tests catch it.
  return isObject(value) ? { M: toMapValues(value) } : { NULL: null };
}

function toMapValues(values: JsonObject): JsonObject {
  return mapValues(values, toDynamoDB);
}

/** Unordered within a millisecond, like AWS's. */
function autoUlid(): string {
  const time = Array.from(Date.now().toString(32).padStart(10, "0"), (digit) => parseInt(digit, 32));
  return [...time, ...randomBytes(16)].map((value) => CROCKFORD.charAt(value % 32)).join("");
}

function base64Decode(value: unknown): string {
  // Unlike Buffer, atob fails on text that is not base64, as Java does.
  return Buffer.from(atob(text(value)), "latin1").toString();
}

function text(value: unknown): string {
  return typeof value === "string"
    ? value
    : unsupported(`Passing ${typeof value} to util in place of a string`);
}
