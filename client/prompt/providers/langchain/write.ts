// Writes LangChain's messages. It loads an optional peer, so only LangChain's adapters may import it.

import { AIMessage, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { isRecord } from "../../../json.js";
import { frameworkAccepts } from "../../accepts.js";
import { joined } from "../../build/instructions.js";
import { promptOf } from "../../build/prompt.js";
import type { AssistantStep, Call, Step } from "../../build/steps.js";
import type { PromptFile } from "../../files/ready.js";
import { fieldsIn, partsOf } from "../../parts.js";
import type { Fields, PromptOptions, PromptSource } from "../../types.js";
import { openAIFile, ownContent, textOrParts } from "../openai/write.js";

interface LangChainOptions extends PromptOptions {
  /** The caller will add the results of the calls that end the conversation. */
  readonly leaveCallsOpen?: boolean;
  /** `provider` is the model's `_llmType()`. Without this, the prompt has only the files that every provider takes. */
  readonly model?: { readonly provider: string; readonly modelId?: string };
}

function resultMessages({ id, name, result }: Call): ToolMessage[] {
  if (!result) return [];
  const status = result.isError ? "error" : "success";
  const content = (ownContent(result.own) ?? result.text) as string;
  return [new ToolMessage({ ...result.own?.message, tool_call_id: id, name, content, status })];
}

/** Providers keep copies of the calls among other parts, and a copy must have the id of its call. */
function withIdsOf(calls: readonly Call[], parts: unknown): unknown {
  if (!Array.isArray(parts)) return parts;
  const waiting = [...calls];
  return partsOf(parts).map((part) => {
    const key = "call_id" in part ? "call_id" : "id";
    const at = waiting.findIndex(({ givenId }) => givenId === part[key]);
    const [call] = at < 0 ? [] : waiting.splice(at, 1);
    return call ? { ...part, [key]: call.id, ...("name" in part && { name: call.name }) } : part;
  });
}

function replyOf({ text = "", calls, own }: AssistantStep): AIMessage {
  const given = partsOf(own?.message.tool_calls);
  const extras = fieldsIn(own?.message.additional_kwargs);
  const fields: Fields = {
    ...own?.message,
    content: withIdsOf(calls, ownContent(own) ?? text),
    additional_kwargs: {
      ...extras,
      ...("tool_calls" in extras && { tool_calls: withIdsOf(calls, extras.tool_calls) }),
    },
    tool_calls: calls.map(({ id, name, input }, at) => ({
      ...(given[at] ?? { type: "tool_call" }),
      id,
      name,
      args: isRecord(given[at]?.args) ? given[at].args : input,
    })),
  };
  return new AIMessage(fields);
}

/** LangChain has several shapes for each. Its providers have read these two for the longest. */
function filePart(file: PromptFile): Fields {
  if (file.kind === "image") return openAIFile(file);
  const metadata = { filename: file.name };
  return {
    type: "file",
    source_type: "base64",
    mime_type: file.mediaType,
    data: file.data("base64"),
    metadata,
  };
}

function messagesOf(step: Step): BaseMessage[] {
  if (step.role === "assistant") return [replyOf(step), ...step.calls.flatMap(resultMessages)];
  const content = (ownContent(step.own) ?? textOrParts(step, filePart)) as string;
  return [new HumanMessage({ ...step.own?.message, content })];
}

/** `system` is empty if there are no instructions. */
export function toLangChain(
  source: PromptSource,
  { model, ...options }: LangChainOptions = {},
): { system: string; messages: BaseMessage[] } {
  const accepts = frameworkAccepts(model?.provider, model?.modelId);
  const { instructions, steps } = promptOf(source, { ...options, format: "langchain", accepts });
  return { system: joined(instructions), messages: steps.flatMap(messagesOf) };
}
