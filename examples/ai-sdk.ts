import { type LanguageModel, stepCountIs, streamText, type ToolSet } from "ai";
import { saveSteps, toModelPrompt } from "manga-memory/ai";
import type { Answer, BeginInput, Chat } from "manga-memory/client";

const system = "You help the customers of a manga shop.";

export function answerWithAiSdk(
  chat: Chat,
  message: BeginInput,
  model: LanguageModel,
  tools: ToolSet,
): Promise<Answer> {
  return chat.answer(message, async (exchange) => {
    const { fullStream } = streamText({
      model,
      tools,
      stopWhen: stepCountIs(5),
      ...toModelPrompt(exchange.context, { model, system }),
      ...saveSteps(exchange, { shown: false }),
      // It is thrown below. The SDK would also log it, and it can quote the conversation.
      onError: () => undefined,
    });
    for await (const part of fullStream) if (part.type === "error") throw part.error;
  });
}
