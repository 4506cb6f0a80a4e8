import { type BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import type { Answer, BeginInput, Chat } from "manga-memory/client";

const system = "You help the customers of a manga shop.";

export function answerWithBedrock(
  chat: Chat,
  message: BeginInput,
  bedrock: BedrockRuntimeClient,
  modelId: string,
): Promise<Answer> {
  return chat.answer(message, async (exchange) => {
    await exchange.save(await bedrock.send(new ConverseCommand(exchange.toConverse({ modelId, system }))));
  });
}
