import type { PromptTurn } from "../../client/formats/index.js";

export const toolConfig = {
  tools: [{ toolSpec: { name: "stock", inputSchema: { json: { type: "object" } } } }],
};

export const user = (content: string | null): PromptTurn => ({ role: "USER", content });
export const bot = (content: string | null): PromptTurn => ({ role: "ASSISTANT", content });
export const calls = (...ids: string[]): PromptTurn => ({
  role: "ASSISTANT",
  toolCalls: ids.map((id) => ({ id, name: "stock", arguments: '{"volume":3}' })),
});
export const result = (toolCallId: string, content: string): PromptTurn => ({
  role: "TOOL",
  toolCallId,
  content,
});

/** Every string anywhere in a value, in order. */
export const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
