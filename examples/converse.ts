import { type BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import type { Exchange } from "manga-memory/client";

export async function answerWithBedrock(
  turn: Exchange,
  bedrock: BedrockRuntimeClient,
  modelId: string,
): Promise<void> {
  const request = turn.toConverse({ system: "You help the customers of a manga shop." });
  await turn.save(await bedrock.send(new ConverseCommand({ modelId, ...request })));
}
