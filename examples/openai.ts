import type { Answer, BeginInput, Chat } from "manga-memory/client";
import type OpenAI from "openai";

const system = "You help the customers of a manga shop.";

export function answerWithOpenAI(
  chat: Chat,
  message: BeginInput,
  openai: OpenAI,
  model: string,
): Promise<Answer> {
  return chat.answer(message, async (exchange) => {
    await exchange.save(
      await openai.chat.completions.create({ model, messages: exchange.toOpenAI({ system }) }),
    );
  });
}
