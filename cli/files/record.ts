// What the JSON formats of a conversation share: how their keys are spelled, and the session that a record names.

import { createHash } from "node:crypto";
import { z } from "zod";
import { type Conversation, type Message, numbered } from "./conversation.js";
import { id, normalName, refuse, valueNamed } from "./fields.js";

/** Accepts any spelling of the shape's keys, or in a key's absence one of its `otherNames`. Ignores other keys. */
export function lenientObject<Shape extends z.ZodRawShape>(
  shape: Shape,
  otherNames: Partial<Record<keyof Shape, string[]>> = {},
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const keys = new Map(Object.keys(shape).map((key) => [normalName(key), key]));
  return z.preprocess((value, context) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    const known: Record<string, unknown> = {};
    for (const [name, field] of Object.entries(value)) {
      const key = keys.get(normalName(name));
      if (key === undefined) continue;
      if (key in known && known[key] !== field) refuse(context, `gives ${key} twice, with different values`);
      known[key] = field;
    }
    for (const [key, names = []] of Object.entries(otherNames)) {
      if (!(key in known)) known[key] = valueNamed(names, value);
    }
    return known;
  }, z.object(shape));
}

export const ID_FIELDS = { id: id.nullish(), sessionId: id.nullish(), customerId: id.nullish() };
export const OTHER_ID_NAMES = { customerId: ["userid"] };

/** Stored ids depend on this, so it must never change: a later import would double every such session. */
function idFromContent(customerId: string | undefined, messages: Message[]): string {
  const hash = createHash("sha256").update(JSON.stringify(customerId ?? null));
  for (const { role, content, toolCalls, toolCallId, author } of messages) {
    const calls = (toolCalls ?? []).map((call) => [call.id, call.name, call.arguments]);
    hash.update(JSON.stringify([role, content, calls, toolCallId, author]));
  }
  return `import-${hash.digest("hex").slice(0, 32)}`;
}

export function conversationOf(
  ids: z.output<z.ZodObject<typeof ID_FIELDS>>,
  messages: Message[],
): Conversation {
  const customerId = ids.customerId || undefined;
  const sessionId = ids.sessionId ?? ids.id ?? idFromContent(customerId, messages);
  return { sessionId, customerId, turns: numbered(messages) };
}
