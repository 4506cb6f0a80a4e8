// A conversation in OpenAI's chat format: `{id?, customerId?, system?, messages}`. `export --format chat` writes it too.

import { z } from "zod";
import { type Conversation, INSTRUCTIONS_ID } from "./conversation.js";
import { parse } from "./fields.js";
import { content, messagesOf, withOlderCallIds } from "./messages.js";
import { conversationOf, ID_FIELDS, lenientObject } from "./record.js";

export const CHAT_FORMAT = "manga-memory-chat";
export const CHAT_VERSION = 1;

/** What else a record may call its `messages`. */
export const LIST_NAMES = ["history", "chathistory", "conversation", "turns", "dialogue", "dialog", "chat"];

const record = lenientObject(
  {
    ...ID_FIELDS,
    format: z.unknown().optional(),
    version: z.unknown().optional(),
    // Anthropic's and Bedrock's requests keep the instructions here. A `system` that is not text is something else.
    system: content.nullish().catch(undefined),
    messages: z.array(z.unknown()),
  },
  { messages: LIST_NAMES },
).refine(({ format, version }) => format !== CHAT_FORMAT || version === CHAT_VERSION, {
  path: ["version"],
  error: `is not ${CHAT_VERSION}, which this release reads. Upgrade manga-memory`,
});

export function fromChat(value: unknown): Conversation {
  const { system, messages, ...ids } = parse(record, value);
  const read = messages.flatMap((message, position) => messagesOf(message, ["messages", position]));
  const conversation = conversationOf(ids, withOlderCallIds(read));
  if (system) conversation.turns.unshift({ responseId: INSTRUCTIONS_ID, role: "SYSTEM", content: system });
  return conversation;
}
