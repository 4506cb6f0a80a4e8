import { type Answer, type BeginInput, type Chat, recallTool } from "manga-memory/client";
import type OpenAI from "openai";

const system = "You help the customers of a manga shop.";

export function answerWithResponses(
  chat: Chat,
  message: BeginInput,
  openai: OpenAI,
  model: string,
): Promise<Answer> {
  const recall = recallTool(chat);
  return chat.answer(message, async (exchange) => {
    for (let step = 0; step < 5; step++) {
      const response = await openai.responses.create({
        model,
        tools: [recall.responses],
        store: false,
        include: ["reasoning.encrypted_content"],
        ...exchange.toResponses({ system }),
      });
      await exchange.save(response);
      const calls = response.output.filter((item) => item.type === "function_call");
      for (const { call_id, arguments: input } of calls) {
        await exchange.save({ type: "function_call_output", call_id, output: await recall.run(input) });
      }
      if (calls.length === 0) return;
    }
    throw new Error("The model kept calling tools.");
  });
}
