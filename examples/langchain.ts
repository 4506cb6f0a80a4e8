import { createAgent, type CreateAgentParams } from "langchain";
import type { MemoryClient } from "manga-memory/client";
import { memoryMiddleware, type ReplyLabel } from "manga-memory/langchain-agent";

type Message = Record<"sessionId" | "customerId" | "messageId" | "text", string>;

/** Gives the reply to post, if there is one. */
export function shopAgent(
  memory: MemoryClient,
  { model, tools }: Pick<CreateAgentParams, "model" | "tools">,
): (message: Message) => Promise<string | undefined> {
  const systemPrompt = "You help the customers of a manga shop.";
  const agent = createAgent({ model, tools, systemPrompt, middleware: [memoryMiddleware(memory)] });

  return async ({ sessionId, customerId, messageId, text }) => {
    const { messages } = await agent.invoke(
      { messages: [{ role: "user", id: messageId, content: text }] },
      { configurable: { sessionId, customerId } },
    );
    const last = messages.at(-1);
    const label = (last?.response_metadata as { memory?: ReplyLabel }).memory;
    return label?.isRepeat || last?.text === "" ? undefined : last?.text;
  };
}
