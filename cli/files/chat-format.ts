// A conversation in OpenAI's chat format: `{id?, customerId?, system?, messages}`. `export --format chat` writes it too.

import { z } from "zod";
import { type Conversation, INSTRUCTIONS_ID, type Message } from "./conversation.js";
import { parse } from "./fields.js";
import { content, messagesOf, withOlderCallIds } from "./messages.js";
import { conversationOf, ID_FIELDS, lenientObject, OTHER_ID_NAMES } from "./record.js";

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
    replaced_answers: z.array(z.looseObject({ position: z.int().min(0) })).nullish(),
  },
  { ...OTHER_ID_NAMES, messages: LIST_NAMES },
).refine(({ format, version }) => format !== CHAT_FORMAT || Number(version) === CHAT_VERSION, {
  path: ["version"],
  error: `is not ${CHAT_VERSION}, which this release reads. Upgrade manga-memory`,
});

export function fromChat(value: unknown): Conversation {
  const { system, messages, replaced_answers: replaced, ...ids } = parse(record, value);
  const read = messages.map((message, position) => messagesOf(message, ["messages", position]));
  const before: Message[][] = Array.from({ length: read.length + 1 }, () => []);
  replaced?.forEach((answer, index) => {
    const setAside = messagesOf(answer, ["replaced_answers", index]).map((each) => ({
      ...each,
      superseded: true,
    }));
    before[Math.min(answer.position, read.length)]?.push(...setAside);
  });
  const inOrder = before.flatMap((answers, position) => [...answers, ...(read[position] ?? [])]);
  const conversation = conversationOf(ids, withOlderCallIds(inOrder));
  if (system) conversation.turns.unshift({ responseId: INSTRUCTIONS_ID, role: "SYSTEM", content: system });
  return conversation;
}
