import { type Agent, InputGuardrailTripwireTriggered } from "@openai/agents";
import type { Answer, BeginInput, Chat } from "manga-memory/client";
import { runAgent } from "manga-memory/openai-agents";

export function answerWithAgent(chat: Chat, message: BeginInput, agent: Agent): Promise<Answer> {
  return chat.answer(message, async (exchange) => {
    try {
      await runAgent(exchange, agent);
    } catch (error) {
      if (!(error instanceof InputGuardrailTripwireTriggered)) throw error;
      // This keeps the message out of later prompts.
      await exchange.save({ role: "ASSISTANT", content: "Sorry, I can't help with that.", blocked: true });
    }
  });
}
