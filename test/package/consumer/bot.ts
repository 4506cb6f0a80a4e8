import type { BaseListChatMessageHistory } from "@langchain/core/chat_history";
import type { ModelMessage } from "ai";
import { fromModelMessages, toModelPrompt } from "manga-memory/ai";
import { type Exchange, MemoryClient, type Saved } from "manga-memory/client";
import { MemoryChatHistory } from "manga-memory/langchain";

const memory = new MemoryClient({ outputs: "outputs.json" });

export const history: BaseListChatMessageHistory = new MemoryChatHistory(memory, { sessionId: "s" });

export async function echo(): Promise<Saved> {
  const chat = await memory.open();
  const turn: Exchange = await chat.begin({ messageId: "m", text: "Hi" });
  const messages: ModelMessage[] = toModelPrompt(turn.context).messages;
  // @ts-expect-error A message needs its id.
  await chat.begin({ text: "Hi" });
  return turn.save(fromModelMessages(messages));
}
