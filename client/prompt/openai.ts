import { isRecord, parseObject } from "../json.js";
import { partsOf } from "./drafts.js";
import { dataUrlOf, type Fields } from "./native-json.js";
import { normalize } from "./normalize.js";
import { type AssistantStep, atLeastOne, type PromptStep, textOrParts } from "./steps.js";
import { optionsOf, textsOf } from "./system.js";
import { type Call, resultText } from "./tool-calls.js";
import type { PromptFile, PromptOptions, PromptSource } from "./types.js";
import { isBlank } from "./wording.js";

export interface OpenAIToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export type OpenAIPart =
  | { type: "text"; text: string }
  | { type: "image_url"; image_url: { url: string } }
  | { type: "file"; file: { filename: string; file_data: string } };

/** A message that came from the model goes back with every field that it had. */
export type OpenAIMessage =
  | { role: "system"; content: string }
  | { role: "user"; content: string | OpenAIPart[] }
  | { role: "assistant"; content: string | null; tool_calls?: OpenAIToolCall[] }
  | { role: "tool"; content: string; tool_call_id: string };

function toolCallOf({ id, name, arguments: json }: Call, given: Fields = {}): OpenAIToolCall {
  if (isRecord(given.custom)) return { ...given, id } as OpenAIToolCall;
  const called = isRecord(given.function) ? given.function : {};
  const own = typeof called.arguments === "string" && parseObject(called.arguments) && called.arguments;
  return {
    type: "function",
    ...given,
    id,
    function: { ...called, name, arguments: typeof own === "string" ? own : json },
  };
}

/** Undefined if the message has none that a model would take. */
function contentOf(message: Fields | undefined): string | undefined {
  const { content } = message ?? {};
  if (typeof content === "string") return isBlank(content) ? undefined : content;
  return partsOf(content).length > 0 ? (content as string) : undefined;
}

function resultMessages({ id, result }: Call): OpenAIMessage[] {
  if (!result) return [];
  const content = contentOf(result.message) ?? resultText(result);
  return [{ ...result.message, role: "tool", tool_call_id: id, content }];
}

function replyOf({ text, calls, message }: AssistantStep): OpenAIMessage {
  const { tool_calls: givenCalls, ...fields } = message ?? {};
  const given = partsOf(givenCalls);
  // Beside calls, a model's own "" or null is as good as text.
  const blank = calls.length > 0 && fields.content === "" ? "" : null;
  return {
    ...fields,
    role: "assistant",
    content: contentOf(message) ?? text ?? blank,
    ...(calls.length > 0 && { tool_calls: calls.map((call, at) => toolCallOf(call, given[at])) }),
  };
}

export function filePart(file: PromptFile): OpenAIPart {
  if (file.kind === "image") return { type: "image_url", image_url: { url: dataUrlOf(file) } };
  return { type: "file", file: { filename: file.name, file_data: dataUrlOf(file) } };
}

function messagesOf(step: PromptStep): OpenAIMessage[] {
  if (step.role === "user") return [{ role: "user", content: textOrParts(step, filePart) }];
  return [replyOf(step), ...step.calls.flatMap(resultMessages)];
}

/** The `messages` of a Chat Completions request. */
export function toOpenAI(source: PromptSource, options?: PromptOptions): OpenAIMessage[] {
  const { instructions, steps } = normalize(source, { system: optionsOf(options).system, format: "openai" });
  return [
    ...textsOf(instructions).map((content): OpenAIMessage => ({ role: "system", content })),
    ...atLeastOne(steps).flatMap(messagesOf),
  ];
}
