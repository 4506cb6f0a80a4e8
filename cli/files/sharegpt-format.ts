// A conversation in ShareGPT's format: `{id?, system?, conversations: [{from, value}]}`.

import { z } from "zod";
import { BadRecord, type Conversation, type Message } from "./conversation.js";
import { normalName, parse, refuse, role } from "./fields.js";
import { call, content } from "./messages.js";
import { conversationOf, ID_FIELDS, lenientObject, OTHER_ID_NAMES } from "./record.js";

/** The format's own names for roles. Most are of the chatbot that a conversation was shared from. */
const SPEAKERS = new Map([
  ...["gpt", "chatgpt", "bing", "bard"].map((name) => [name, "assistant"] as const),
  ["observation", "tool"],
  ["functionresponse", "tool"],
]);

const speaker = z.string().transform((name, context) => {
  if (normalName(name) === "functioncall") return "CALL";
  const known = role.safeParse(SPEAKERS.get(normalName(name)) ?? name).data;
  return known ?? refuse(context, "is unknown. Use human, gpt, system, function_call or observation");
});

const record = lenientObject(
  {
    ...ID_FIELDS,
    system: z.string().nullish(),
    conversations: z.array(lenientObject({ from: speaker, value: content })),
  },
  OTHER_ID_NAMES,
);

/** The value of a `function_call` is JSON for one call, or for a list of them. The format gives them no ids. */
function callsIn(value: string, position: number): NonNullable<Message["toolCalls"]> {
  try {
    const calls = parse(z.array(call).min(1), [JSON.parse(value)].flat());
    return calls.map((each, at) => ({ id: `call-${position}-${at}`, ...each }));
  } catch {
    throw new BadRecord(`conversations[${position}].value must be JSON with a call's name and arguments.`);
  }
}

export function fromShareGpt(value: unknown): Conversation {
  const { system, conversations, ...ids } = parse(record, value);
  const messages: Message[] = system ? [{ role: "SYSTEM", content: system }] : [];
  let unanswered: string[] = [];
  conversations.forEach(({ from, value: text }, position) => {
    if (from === "CALL") {
      const toolCalls = callsIn(text, position);
      unanswered = toolCalls.map(({ id }) => id);
      messages.push({ role: "ASSISTANT", content: null, toolCalls });
      return;
    }
    if (from !== "TOOL") unanswered = [];
    messages.push({ role: from, content: text, toolCallId: unanswered.shift() });
  });
  return conversationOf(ids, messages);
}
