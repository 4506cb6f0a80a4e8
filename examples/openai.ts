import type { Exchange } from "manga-memory/client";
import type OpenAI from "openai";

export async function answerWithOpenAI(turn: Exchange, openai: OpenAI, model: string): Promise<void> {
  const messages = turn.toOpenAI({ system: "You help the customers of a manga shop." });
  await turn.save(await openai.chat.completions.create({ model, messages }));
}
