import {
  Agent,
  type MessageData,
  type Model,
  ModelMessageEvent,
  NullConversationManager,
  type ToolList,
  ToolResultEvent,
} from "@strands-agents/sdk";
import type { Answer, BeginInput, Chat } from "manga-memory/client";

export function answerWithStrands(
  chat: Chat,
  incoming: BeginInput,
  model: Model,
  tools: ToolList,
): Promise<Answer> {
  return chat.answer(incoming, async (exchange) => {
    // Strands' messages have the shape of Converse's. With no tools, earlier calls go as text.
    const { system, messages } = exchange.toConverse({
      modelId: model.modelId,
      system: "You help the customers of a manga shop.",
      toolConfig: { tools },
    });
    const conversationManager = new NullConversationManager();
    const agent = new Agent({ model, tools, systemPrompt: system, conversationManager, printer: false });

    // This comes before the message's tools run, and an error from it stops them.
    agent.addHook(ModelMessageEvent, async ({ message, stopReason }) => {
      const response = {
        output: { message: { content: message.toJSON().content } },
        // As Converse spells it, so that an exchange that a guardrail stopped is known.
        stopReason: stopReason.replace(/[A-Z]/g, "_$&").toLowerCase(),
      };
      await exchange.save(response);
    });
    agent.addHook(ToolResultEvent, async ({ result }) => {
      await exchange.save(result.toJSON());
    });
    await agent.invoke(messages as MessageData[]);
  });
}
