import type Anthropic from "@anthropic-ai/sdk";
import { type Answer, type BeginInput, type Chat, recallTool } from "manga-memory/client";

const system = "You help the customers of a manga shop.";

export function answerWithAnthropic(
  chat: Chat,
  message: BeginInput,
  anthropic: Anthropic,
  model: string,
): Promise<Answer> {
  const recall = recallTool(chat);
  return chat.answer(message, async (exchange) => {
    for (let step = 0; step < 5; step++) {
      const request = {
        model,
        max_tokens: 4096,
        tools: [recall.anthropic],
        ...exchange.toAnthropic({ system }),
      };
      const reply = await anthropic.messages.create(request);
      // Before any tool runs, so that a call is on record, and is refused if the customer has written again.
      await exchange.save(reply);
      const calls = reply.content.filter((block) => block.type === "tool_use");
      for (const { id, input } of calls) {
        await exchange.save({ type: "tool_result", tool_use_id: id, content: await recall.run(input) });
      }
      if (calls.length === 0 && reply.stop_reason !== "pause_turn") return;
    }
    throw new Error("The model kept calling tools.");
  });
}
