// What the fields of a conversation mean, in whichever format they come.

import { z } from "zod";
import type { Role } from "../../model/api.js";
import { BadRecord } from "./conversation.js";
import { positionOf } from "./names.js";

export type Fields = Record<string, unknown>;

const ROLES = new Map<string, Role>([
  ["user", "USER"],
  ["human", "USER"],
  ["customer", "USER"],
  ["assistant", "ASSISTANT"],
  ["ai", "ASSISTANT"],
  ["bot", "ASSISTANT"],
  ["model", "ASSISTANT"],
  ["system", "SYSTEM"],
  ["developer", "SYSTEM"],
  ["tool", "TOOL"],
  ["function", "TOOL"],
  ["agent", "AGENT"],
]);

export function refuse(context: z.RefinementCtx, message: string): never {
  context.addIssue({ code: "custom", message });
  return z.NEVER;
}

export const role = z
  .string()
  .transform(
    (name, context) =>
      ROLES.get(normalName(name)) ??
      refuse(context, `is unknown. Use one of ${[...ROLES.keys()].join(", ")}`),
  );

/** Past 2^53 a number has already lost digits, and two ids could become one. */
export const id = z.unknown().transform((value, context) => {
  if (typeof value === "string") return value;
  if (value === undefined) return refuse(context, "is missing");
  if (typeof value !== "number") return refuse(context, "must be a string or a whole number");
  return Number.isSafeInteger(value)
    ? String(value)
    : refuse(context, "is a number that cannot be read exactly. Put it in quotes");
});

/** Session id, session_id and sessionId are one name, in full-width letters too. */
export function normalName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}

/** The value under the best of `names`, however the key is spelled. */
export function valueNamed(names: readonly string[], fields: object): unknown {
  return Object.values(fields)[positionOf(names, Object.keys(fields).map(normalName))];
}

function explain(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing";
  if (issue.code === "invalid_type") return `must be a JSON ${issue.expected}`;
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_format") return "must be a time such as 2025-01-31T09:30:00Z";
  return "is not valid";
}

export function parse<Output>(schema: z.ZodType<Output>, value: unknown, path: PropertyKey[] = []): Output {
  const result = schema.safeParse(value, { error: explain });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new BadRecord(
    `${z.core.toDotPath([...path, ...(issue?.path ?? [])]) || "The record"} ${issue?.message}.`,
  );
}
