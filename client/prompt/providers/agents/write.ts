// Writes the items of OpenAI's Agents SDK.

import { joined } from "../../build/instructions.js";
import { promptOf } from "../../build/prompt.js";
import type { Fields, PromptSource } from "../../types.js";
import { itemsOf, type Spelling } from "../responses/write.js";

const SPELLING: Spelling = {
  callIdKey: "callId",
  said: (text) => ({
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text }],
  }),
  file: (file) =>
    file.kind === "image"
      ? { type: "input_image", image: file.data("dataUrl") }
      : { type: "input_file", file: file.data("dataUrl"), filename: file.name },
  result: ({ id, name }, output) => ({
    type: "function_call_result",
    name,
    callId: id,
    status: "completed",
    output: typeof output === "string" ? { type: "text", text: output } : output,
  }),
};

export function agentItemsOf(source: PromptSource): Fields[] {
  const { instructions, steps } = promptOf(source, { format: "openai-agents" });
  const content = joined(instructions);
  const system = content === "" ? [] : [{ role: "system", content }];
  return [...system, ...itemsOf(steps, SPELLING)].map((item) => ({ type: "message", ...item }));
}
