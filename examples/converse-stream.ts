import { type BedrockRuntimeClient, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import type { Answer, BeginInput, Chat } from "manga-memory/client";

/** `show` gets each piece of text as it comes, so there is no need to post the `reply`. */
export function streamWithBedrock(
  chat: Chat,
  message: BeginInput,
  bedrock: BedrockRuntimeClient,
  modelId: string,
  show: (text: string) => void,
  abortSignal?: AbortSignal,
): Promise<Answer> {
  return chat.answer(message, async (exchange) => {
    const command = new ConverseStreamCommand(exchange.toConverse({ modelId }));
    for await (const event of exchange.saveStream(await bedrock.send(command, { abortSignal }))) {
      const text = event.contentBlockDelta?.delta?.text;
      if (text) show(text);
    }
  });
}
