// For the APIs whose messages must start with the user, and then take turns.

import { STAND_INS } from "./wording.js";

interface Message<Block> {
  role: "user" | "assistant";
  content: Block[];
}

/** `textBlock` spells a stand-in. With `goesOn`, the model is meant to continue the last message. */
export function alternating<Block>(
  messages: Message<Block>[],
  textBlock: (text: string) => Block,
  goesOn = false,
): Message<Block>[] {
  const merged: Message<Block>[] = [];
  for (const message of messages.filter(({ content }) => content.length > 0)) {
    const last = merged.at(-1);
    if (last?.role === message.role) last.content.push(...message.content);
    else merged.push(message);
  }
  if (merged[0]?.role !== "user") merged.unshift({ role: "user", content: [textBlock(STAND_INS.start)] });
  // A model would continue a final assistant message, or refuse it.
  if (merged.at(-1)?.role !== "user" && !goesOn)
    merged.push({ role: "user", content: [textBlock(STAND_INS.noMessage)] });
  return merged;
}
