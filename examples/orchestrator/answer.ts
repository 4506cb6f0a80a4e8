// The bot: a loop of model calls, with one tool that asks for a person.

import type { ToolConfiguration, ToolUseBlock } from "@aws-sdk/client-bedrock-runtime";
import { type Chat, type Exchange, isMemoryError, type TurnDraft } from "manga-memory/client";
import { z } from "zod";
import type { Model } from "./model.js";

const MAX_MODEL_CALLS = 4;

const system = "You help the customers of a manga shop. Hand off when you cannot help, or when asked to.";
const toolConfig = {
  tools: [
    {
      toolSpec: {
        name: "hand_off",
        description: "Ask a person to take over this conversation.",
        inputSchema: {
          json: { type: "object", properties: { reason: { type: "string" } }, required: ["reason"] },
        },
      },
    },
  ],
} satisfies ToolConfiguration;
const handOffInput = z
  .object({ reason: z.string().min(1).max(200) })
  .catch({ reason: "The bot needs help." });

async function handOff(chat: Chat, { toolUseId, input }: ToolUseBlock): Promise<TurnDraft> {
  const result = { role: "TOOL", toolCallId: toolUseId } as const;
  try {
    await chat.requestHandoff(handOffInput.parse(input));
    return { ...result, content: "A person will join shortly." };
  } catch (error) {
    if (!isMemoryError(error, "Unavailable")) throw error;
    return { ...result, content: "Nobody can be reached just now.", isError: true };
  }
}

export async function answer(exchange: Exchange, chat: Chat, model: Model): Promise<void> {
  for (let count = 0; count < MAX_MODEL_CALLS; count++) {
    const response = await model.call(exchange.toConverse({ modelId: model.id, system, toolConfig }));
    // The whole response, since its stop reason tells whether a guardrail blocked the exchange.
    await exchange.save(response);
    const calls = response.output?.message?.content?.flatMap(({ toolUse }) => toolUse ?? []) ?? [];
    if (calls.length === 0) return;
    for (const call of calls) await exchange.save(await handOff(chat, call));
  }
  throw new Error("The model kept calling tools.");
}
