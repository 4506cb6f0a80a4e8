import { isIP } from "node:net";
import { type GraphQLNamedType, GraphQLScalarType, isEnumType, valueFromASTUntyped } from "graphql";
import { parseDateTime } from "../date-time.js";
import { MAX_JSON_DEPTH, parseJson } from "../json.js";

type Convert = (value: unknown) => unknown;

/** A conversion gives undefined for a value that the scalar does not take. */
function scalar(name: string, description: string, parse: Convert, serialize = parse): GraphQLScalarType {
  const orThrow =
    (convert: Convert) =>
    (value: unknown): unknown => {
      const converted = convert(value);
      if (converted === undefined) throw new TypeError(`Expected ${description}.`);
      return converted;
    };
  return new GraphQLScalarType({
    name,
    description,
    serialize: orThrow(serialize),
    parseValue: orThrow(parse),
    parseLiteral: (node) => orThrow(parse)(valueFromASTUntyped(node)),
  });
}

function textScalar(
  name: string,
  description: string,
  isValid: (text: string) => boolean,
): GraphQLScalarType {
  return scalar(name, description, (value) =>
    typeof value === "string" && isValid(value) ? value : undefined,
  );
}

const OFFSET = /(?:Z|[+-]\d\d:\d\d(?::\d\d)?)$/;
const isDateTime = (text: string): boolean => parseDateTime(text) !== undefined;
const withOffset = (text: string): string => (OFFSET.test(text) ? text : `${text}Z`);

export const AWS_JSON = scalar(
  "AWSJSON",
  `a string of valid JSON, nested ${MAX_JSON_DEPTH} deep at most`,
  (value) => (typeof value === "string" ? parseJson(value) : undefined),
  (value) => JSON.stringify(value),
);

export const AWS_SCALARS = [
  AWS_JSON,
  textScalar("AWSDateTime", "an ISO 8601 date and time with an offset", isDateTime),
  textScalar("AWSDate", "an ISO 8601 date", (text) =>
    isDateTime(withOffset(text).replace(OFFSET, "T00:00$&")),
  ),
  textScalar("AWSTime", "an ISO 8601 time", (text) => isDateTime(`1970-01-01T${withOffset(text)}`)),
  textScalar("AWSEmail", "an email address", (text) => /^[^\s@]+@[^\s@]+$/.test(text)),
  textScalar("AWSURL", "a URL", (text) => URL.canParse(text)),
  textScalar("AWSPhone", "a phone number", (text) => /^\+?[\d ()-]{7,25}$/.test(text)),
  textScalar("AWSIPAddress", "an IP address", (text) => isIP(text.replace(/\/\d{1,3}$/, "")) !== 0),
  scalar("AWSTimestamp", "whole seconds since 1970", (value) =>
    Number.isSafeInteger(value) ? value : undefined,
  ),
];

/** What a value of the type looks like, for an error that must not quote the value it got. */
export function expectation(type: GraphQLNamedType): string {
  if (isEnumType(type))
    return `${type.name} (${type
      .getValues()
      .map(({ name }) => name)
      .join(", ")})`;
  const description =
    type.name === "Int"
      ? "a 32-bit integer"
      : AWS_SCALARS.find(({ name }) => name === type.name)?.description;
  return description ? `${type.name} (${description})` : type.name;
}
