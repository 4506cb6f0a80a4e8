import { util } from "@aws-appsync/utils";
import { givenOnly } from "../../model/values.js";

export type Attributes = Record<string, unknown>;

/** In DynamoDB's typed form, without those that have no value. */
export function toAttributes(source: object): Attributes {
  return util.dynamodb.toMapValues(givenOnly(source) as Attributes);
}

/** APPSYNC_JS has no TextEncoder, so the size is worked out from the length of the base64. */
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
