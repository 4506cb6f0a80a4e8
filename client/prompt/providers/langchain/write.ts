import type { BaseMessage } from "@langchain/core/messages";
import { messagesOf } from "../../langchain.js";
import { normalize } from "../../normalize.js";
import { textsOf } from "../../system.js";
import type { PromptOptions, PromptSource } from "../../types.js";

export function toLangChain(
  source: PromptSource,
  options: PromptOptions & { readonly leaveCallsOpen?: boolean } = {},
): { system: string; messages: BaseMessage[] } {
  const { instructions, steps } = normalize(source, { ...options, format: "langchain" });
  return { system: textsOf(instructions).join("\n\n"), messages: messagesOf({ instructions: [], steps }) };
}
