// Converts the messages that the AI SDK saves to OpenAI's shape: `useChat`'s, which have `parts`,
// and a model's, whose `content` has tool parts.

import { isRecord } from "../../client/json.js";
import type { Fields } from "./fields.js";

/** Parts that the import leaves out, since they are not what anyone said. */
const UNSAID = /^(reasoning|redacted-reasoning|source|data-|tool-approval)/;

const typeOf = (part: unknown): string => (isRecord(part) && typeof part.type === "string" ? part.type : "");
const asText = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value ?? null);
const isToolPart = (part: unknown): part is Fields =>
  isRecord(part) && (typeOf(part).startsWith("tool-") || typeOf(part) === "dynamic-tool");

export function isAiSdkMessage({ parts, content, toolInvocations }: Fields): boolean {
  const hasOwnParts =
    Array.isArray(content) && content.some((part) => isToolPart(part) || UNSAID.test(typeOf(part)));
  return Array.isArray(parts) || Array.isArray(toolInvocations) || hasOwnParts;
}

function callOf({ type, toolCallId, toolName, input, rawInput, args }: Fields): Fields {
  const name = toolName ?? String(type).slice("tool-".length);
  return { id: toolCallId, function: { name, arguments: input ?? rawInput ?? args } };
}

/** A model's result is wrapped with its type, and one in `useChat` is bare. */
function outcomeOf(part: Fields): Fields | undefined {
  const { type, state, output, result, errorText, isError } = part;
  if (type === "tool-result" && isRecord(output)) {
    if (output.type === "execution-denied") return { content: "The call was denied.", is_error: true };
    const content = output.type === "content" ? output.value : asText(output.value);
    return { content, is_error: typeOf(output).startsWith("error") };
  }
  if (type === "tool-result" || state === "result") return { content: asText(result), is_error: isError };
  if (state === "output-available") return { content: asText(output) };
  if (state === "output-error") return { content: asText(errorText), is_error: true };
  return state === "output-denied" ? { content: "The call was denied.", is_error: true } : undefined;
}

/** One call of the model: what it said and called, and then the results. */
function messagesOfStep(role: unknown, parts: unknown[]): Fields[] {
  const said = parts.filter((part) => !isToolPart(part));
  const tools = parts
    .filter(isToolPart)
    .map((part) => (isRecord(part.toolInvocation) ? part.toolInvocation : part));
  const calls = tools.filter(({ type }) => type !== "tool-result").map(callOf);
  const results = tools.flatMap((part) => {
    const outcome = outcomeOf(part);
    return outcome ? [{ role: "tool", tool_call_id: part.toolCallId, ...outcome }] : [];
  });
  const message = { role, content: said.length > 0 ? said : null, tool_calls: calls };
  return [...(said.length + calls.length > 0 ? [message] : []), ...results];
}

/** Before version 4.2, a message had no parts, and its calls came ahead of its text. */
function partsOf({ parts, content, toolInvocations }: Fields): unknown[] {
  if (Array.isArray(parts) && (parts.length > 0 || !content)) return parts;
  if (Array.isArray(content)) return content;
  const calls = Array.isArray(toolInvocations) ? toolInvocations : [];
  return [
    ...calls.map((toolInvocation: unknown) => ({ type: "tool-invocation", toolInvocation })),
    ...(content ? [{ type: "step-start" }, content] : []),
  ];
}

export function fromAiSdk(message: Fields): Fields[] {
  const steps: unknown[][] = [[]];
  for (const part of partsOf(message)) {
    if (typeOf(part) === "step-start") steps.push([]);
    else if (!UNSAID.test(typeOf(part))) steps.at(-1)?.push(part);
  }
  return steps.flatMap((parts) => messagesOfStep(message.role, parts));
}
