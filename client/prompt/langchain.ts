// Writes LangChain's messages. Only `manga-memory/langchain` imports this, as it loads an optional peer.

import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { isRecord } from "../json.js";
import { partsOf, withoutBlankText } from "./drafts.js";
import { base64Of, type Fields } from "./native-json.js";
import { filePart as openAIPart } from "./openai.js";
import { type AssistantStep, type Prompt, type PromptStep, textOrParts } from "./steps.js";
import { textsOf } from "./system.js";
import type { Call } from "./tool-calls.js";
import type { PromptFile } from "./types.js";
import { isBlank } from "./wording.js";

/** The message's own content, unless there is none that a model would take. */
function contentOf(message: Fields | undefined, portable: string): string {
  const { content = "" } = message ?? {};
  if (typeof content === "string") return isBlank(content) ? portable : content;
  const parts = withoutBlankText(partsOf(content));
  return parts.length > 0 ? (parts as unknown as string) : portable;
}

function resultMessages({ id, name, result }: Call): ToolMessage[] {
  if (!result) return [];
  const status = result.isError ? "error" : "success";
  const content = contentOf(result.message, result.text);
  return [new ToolMessage({ ...result.message, tool_call_id: id, name, content, status })];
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

function replyOf({ text = "", calls, message }: AssistantStep): AIMessage {
  const given = partsOf(message?.tool_calls);
  const extras = isRecord(message?.additional_kwargs) ? message.additional_kwargs : {};
  const fields: Fields = {
    ...message,
    content: withIdsOf(calls, contentOf(message, text)),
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
  if (file.kind === "image") return openAIPart(file);
  const { mediaType, bytes, name } = file;
  return {
    type: "file",
    source_type: "base64",
    mime_type: mediaType,
    data: base64Of(bytes),
    metadata: { filename: name },
  };
}

function messagesOfStep(step: PromptStep): BaseMessage[] {
  if (step.role === "user")
    return [
      new HumanMessage({
        ...step.message,
        content: contentOf(step.message, textOrParts(step, filePart) as string),
      }),
    ];
  return [replyOf(step), ...step.calls.flatMap(resultMessages)];
}

export function messagesOf({ instructions, steps }: Prompt): BaseMessage[] {
  const system = instructions.length > 0 ? [new SystemMessage(textsOf(instructions).join("\n\n"))] : [];
  return [...system, ...steps.flatMap(messagesOfStep)];
}
