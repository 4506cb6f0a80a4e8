import { util } from "@aws-appsync/utils";

/** GraphQL has two ways to leave a value out, and the API treats them alike. */
export function isGiven<Value>(value: Value): value is NonNullable<Value> {
  return value !== null && value !== undefined;
}

type Given<Source> = { [Name in keyof Source]: Exclude<Source[Name], null> };

export function givenOnly<Source extends object>(source: Source): Given<Source> {
  const given: Record<string, unknown> = {};
  for (const entry of Object.entries(source)) {
    if (isGiven(entry[1])) given[entry[0]] = entry[1];
  }
  return given as Given<Source>;
}

export type Attributes = Record<string, unknown>;

/** In DynamoDB's typed form, without those that have no value. */
export function toAttributes(source: object): Attributes {
  return util.dynamodb.toMapValues(givenOnly(source) as Attributes);
}

/** AWSJSON is stored as text, since DynamoDB's maps limit nesting and the range of numbers. */
export function toJson(value: unknown): string | undefined {
  return isGiven(value) ? JSON.stringify(value) : undefined;
}

export function fromJson(json: string | undefined): unknown {
  return json ? JSON.parse(json) : null;
}

/** APPSYNC_JS has no encoder, but base64 gives the size away. */
export function utf8Bytes(text: string): number {
  const base64 = util.base64Encode(text);
  const padding = base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0;
  return (base64.length / 4) * 3 - padding;
}

export function now(): number {
  return util.time.nowEpochMilliSeconds();
}

export function setting(ctx: { readonly env: Record<string, string> }, name: string): number {
  return +(ctx.env[name] ?? "");
}
