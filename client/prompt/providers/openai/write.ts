// Writes the messages of OpenAI's Chat Completions.

import { isRecord, parseObject } from "../../../json.js";
import { joined, markedParts, optionsOf } from "../../build/instructions.js";
import { promptOf } from "../../build/prompt.js";
import {
  type AssistantStep,
  atLeastOne,
  type Call,
  type Own,
  resultText,
  type Said,
  saidAs,
  type Step,
} from "../../build/steps.js";
import type { PromptFile } from "../../files/ready.js";
import { fieldsIn, partsOf } from "../../parts.js";
import type { Fields, PromptOptions, PromptSource } from "../../types.js";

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

/** The model's own spelling of a call's arguments, unless the API would refuse that. */
export function argumentsOf(call: Call, given: unknown): string {
  return typeof given === "string" && parseObject(given) ? given : call.arguments;
}

function toolCallOf(call: Call, given: Fields = {}): Fields {
  const { id, name } = call;
  if (isRecord(given.custom)) return { ...given, id };
  const called = fieldsIn(given.function);
  return {
    type: "function",
    ...given,
    id,
    function: { ...called, name, arguments: argumentsOf(call, called.arguments) },
  };
}

/** A message's own content, as a string or as parts. Undefined if it has none that a model would take. */
export function ownContent(own: Own | undefined): unknown {
  const content = own?.message.content;
  const given = partsOf(content);
  if (typeof content === "string")
    return own?.parts.some(({ kind }) => kind === "text") ? content : undefined;
  const parts = own?.parts.flatMap(({ raw }) => (given.includes(raw) ? raw : [])) ?? [];
  return parts.length > 0 ? parts : undefined;
}

/** For the formats whose content is a string, or with files a list of parts. */
export function textOrParts(
  said: Said,
  filePart: (file: PromptFile) => Fields,
  type = "text",
): string | Fields[] {
  return said.files.length > 0 ? saidAs(said, (text): Fields => ({ type, text }), filePart) : said.text;
}

export function openAIFile(file: PromptFile): Fields {
  const url = file.data("dataUrl");
  if (file.kind === "image") return { type: "image_url", image_url: { url } };
  return { type: "file", file: { filename: file.name, file_data: url } };
}

function resultMessages({ id, result }: Call): Fields[] {
  if (!result) return [];
  return [
    {
      ...result.own?.message,
      role: "tool",
      tool_call_id: id,
      content: ownContent(result.own) ?? resultText(result),
    },
  ];
}

function replyOf({ text, calls, own }: AssistantStep): Fields {
  const { tool_calls: givenCalls, ...fields } = own?.message ?? {};
  const given = partsOf(givenCalls);
  // Beside calls, a model's own "" or null is as good as text.
  const blank = calls.length > 0 && fields.content === "" ? "" : null;
  return {
    ...fields,
    role: "assistant",
    content: ownContent(own) ?? text ?? blank,
    ...(calls.length > 0 && { tool_calls: calls.map((call, at) => toolCallOf(call, given[at])) }),
  };
}

function messagesOf(step: Step): Fields[] {
  if (step.role === "user") return [{ role: "user", content: textOrParts(step, openAIFile) }];
  return [replyOf(step), ...step.calls.flatMap(resultMessages)];
}

/** The `messages` of a Chat Completions request. */
export function toOpenAI(source: PromptSource, options?: PromptOptions): OpenAIMessage[] {
  const { instructions, steps } = promptOf(source, { ...optionsOf(options), format: "openai" });
  const content = markedParts(instructions, "text") ?? joined(instructions);
  const system = content === "" ? [] : [{ role: "system", content }];
  return [...system, ...atLeastOne(steps).flatMap(messagesOf)] as OpenAIMessage[];
}
