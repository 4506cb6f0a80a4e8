import {
  BedrockRuntimeClient,
  ConverseCommand,
  type ConverseCommandInput,
  type ConverseCommandOutput,
  type Message,
} from "@aws-sdk/client-bedrock-runtime";

export interface Model {
  readonly id: string;
  call(request: ConverseCommandInput): Promise<Pick<ConverseCommandOutput, "output" | "stopReason">>;
}

export function bedrockModel(id: string): Model {
  const bedrock = new BedrockRuntimeClient();
  return { id, call: (request) => bedrock.send(new ConverseCommand(request)) };
}

function says(text: string): Message {
  return { role: "assistant", content: [{ text }] };
}

function scriptedReply({ messages = [] }: ConverseCommandInput): Message {
  const blocks = messages.flatMap(({ role, content = [] }) => (role === "user" ? content : []));
  const result = blocks.at(-1)?.toolResult;
  if (result) return says(result.content?.[0]?.text ?? "");
  if (blocks.at(-1)?.image) return says("I have your photo.");

  const [latest = "", previous] = blocks.flatMap(({ text }) => text ?? []).reverse();
  if (/\b(person|human|agent)\b/i.test(latest)) {
    const input = { reason: "The customer asked for a person." };
    return { role: "assistant", content: [{ toolUse: { toolUseId: "call-1", name: "hand_off", input } }] };
  }
  return says(previous ? `Noted. Before that you said: ${previous}` : "Noted. Ask for a person at any time.");
}

/** Needs no AWS account. It quotes the previous message, to show the memory, and hands off when asked. */
export const scriptedModel: Model = {
  id: "scripted",
  call: (request) => Promise.resolve({ output: { message: scriptedReply(request) }, stopReason: undefined }),
};
