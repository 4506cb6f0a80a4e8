// Reads the messages of OpenAI's Chat Completions.

import type { ToolCall } from "../../model/api.js";
import { isRecord } from "../json.js";
import {
  callOf,
  inputText,
  isSame,
  needsBlankField,
  partsOf,
  refuse,
  replyDraft,
  requireString,
  resultDraft,
  withNative,
  withoutBlankText,
} from "./drafts.js";
import type { Fields } from "./native-json.js";
import type { TurnDraft } from "./types.js";

/** Read as OpenAI's, such a part would be kept, and the call in it lost. */
const CALL_OF_ANOTHER_API = /^tool[-_](call|use|result)$/;

function callIn(call: Fields): ToolCall {
  const [{ name, arguments: json, input } = {}] = [call.function, call.custom].filter(isRecord);
  return callOf(call.id, name, json ?? input);
}

/** The older `function_call` has no id, and its result names the function. */
function withToolCalls({ function_call: legacy, ...message }: Fields): Fields {
  if (!isRecord(legacy)) return message;
  return { ...message, tool_calls: [{ id: legacy.name, type: "function", function: legacy }] };
}

/** A refusal or a spoken reply comes beside content that is null, or blank if it was collected from a stream. */
export function spokenParts({ content, refusal, audio }: Fields): Fields[] {
  const parts = partsOf(content);
  if (withoutBlankText(parts).length > 0) return parts;
  if (refusal) return partsOf(refusal);
  if (!isRecord(audio)) return parts;
  return typeof audio.transcript === "string" ? partsOf(audio.transcript) : [{ type: "audio" }];
}

export function turnOfOpenAIReply(given: Fields): TurnDraft {
  const message = withToolCalls(given);
  const parts = spokenParts(message);
  const foreign = parts.find(({ type }) => CALL_OF_ANOTHER_API.test(String(type)));
  if (foreign) {
    refuse(`A part of type "${String(foreign.type)}" does not belong in an OpenAI message.`);
  }
  const calls = partsOf(message.tool_calls);
  const draft = replyDraft(parts, calls.map(callIn));
  const plain = {
    role: "assistant",
    content: draft.content,
    tool_calls: calls.map(callIn).map(({ id, name, arguments: json }) => ({
      id,
      type: "function",
      function: { name, arguments: json },
    })),
  };
  const isPlain = isSame(message, plain) && !needsBlankField(draft, message);
  return withNative(draft, "openai", isPlain ? undefined : message);
}

/** A tool's own object, rows or number, which the API takes only as text. */
function isToolValue(content: unknown): boolean {
  if (Array.isArray(content))
    return !content.every((part) => isRecord(part) && typeof part.type === "string");
  return typeof (content ?? "") !== "string";
}

export function turnOfOpenAIResult(given: Fields): TurnDraft {
  const message: Fields =
    given.role === "function" ? { ...given, role: "tool", tool_call_id: given.name } : given;
  const { name, content, tool_call_id: id } = message;
  const isValue = isToolValue(content);
  const text = inputText(isValue ? { json: content } : content);
  const author = typeof name === "string" ? name : undefined;
  const draft = resultDraft(requireString("tool_call_id", id), text, false, author);
  const isPlain = isValue || isSame(message, { role: "tool", tool_call_id: id, content: text });
  return withNative(draft, "openai", isPlain ? undefined : message);
}
