import {
  Agent,
  BeforeModelCallEvent,
  type MessageData,
  type Model,
  ModelMessageEvent,
  NullConversationManager,
  type ToolList,
  ToolResultEvent,
} from "@strands-agents/sdk";
import type { Answer, BeginInput, Chat } from "manga-memory/client";

/** Strands' blocks have the shape of Converse's, but for this one. */
function forStrands<Block extends object>(block: Block): Block | { cachePoint: { cacheType: "default" } } {
  return "cachePoint" in block ? { cachePoint: { cacheType: "default" } } : block;
}

export function answerWithStrands(
  chat: Chat,
  incoming: BeginInput,
  model: Model,
  tools: ToolList,
): Promise<Answer> {
  return chat.answer(incoming, async (exchange) => {
    // With no tools, earlier calls go as text.
    const { system, messages } = exchange.toConverse({
      modelId: model.modelId,
      system: "You help the customers of a manga shop.",
      toolConfig: { tools },
    });
    const conversationManager = new NullConversationManager();
    const agent = new Agent({
      model,
      tools,
      systemPrompt: system?.map(forStrands),
      conversationManager,
      printer: false,
    });

    // This comes before the message's tools run, and an error from it stops them.
    agent.addHook(ModelMessageEvent, async ({ message, stopReason }) => {
      const response = {
        output: { message: { content: message.toJSON().content } },
        usage: message.metadata?.usage,
        // As Converse spells it, so that an exchange that a guardrail stopped is known.
        stopReason: stopReason.replace(/[A-Z]/g, "_$&").toLowerCase(),
      };
      await exchange.save(response);
    });
    // After an error from a tool's hook, Strands runs on and ignores all further ones. So it waits for the next step.
    let failure: Error | undefined;
    agent.addHook(ToolResultEvent, async ({ result }) => {
      await exchange.save(result.toJSON()).catch((error: unknown) => (failure ??= error as Error));
    });
    agent.addHook(BeforeModelCallEvent, () => {
      if (failure) throw failure;
    });
    const history = messages.map(({ role, content }) => ({ role, content: content.map(forStrands) }));
    await agent.invoke(history as MessageData[]);
  });
}
