// Reads the messages of OpenAI's Chat Completions, and of the many servers that speak it.

import { isRecord } from "../../../json.js";
import {
  callOf,
  fieldsIn,
  filePart,
  jsonPart,
  type Kind,
  type Part,
  partsOf,
  type Reader,
  textPart,
  withoutBlankText,
} from "../../parts.js";
import { refuse, replyDraft, requireString, resultDraft, turnOf } from "../../read/drafts.js";
import { usageOf, type UsageRead } from "../../read/usage.js";
import type { Fields, TurnDraft } from "../../types.js";

const format = "openai";

/** Read as OpenAI's, such a part would be kept, and the call in it lost. */
const CALLS_OF_OTHER_APIS = ["tool_call", "tool-call", "tool_use", "tool_result", "tool-result"];

const MESSAGE_FIELDS = [
  "role",
  "content",
  "tool_calls",
  "function_call",
  "refusal",
  "annotations",
  "name",
  "tool_call_id",
];

export function openAIPart(raw: Fields): Part {
  const { type, text, ...extra } = raw;
  const { filename, format: ending } = fieldsIn(raw[String(type)]);
  switch (type) {
    case "image_url":
      return filePart(raw, type, ["image_url.url", "image_url"]);
    case "file":
      return filePart(raw, type, ["file.file_data"], { name: filename });
    case "input_audio":
      return filePart(raw, type, ["input_audio.data"], { mediaType: `audio/${String(ending)}` });
    case "thinking":
    case "reasoning":
      return { kind: "reasoning", raw };
    default:
      return (text ?? raw.refusal) === undefined
        ? { kind: "other", raw }
        : textPart(raw, text ?? raw.refusal, extra);
  }
}

function callPart(raw: Fields): Part {
  const { id, type, function: called, ...extra } = raw;
  const { name, arguments: json, input, ...more } = fieldsIn(called ?? raw.custom);
  return { kind: "call", call: callOf(id, name, json ?? input), raw, extra: { ...extra, more } };
}

/** A refusal or a spoken reply comes beside content that is null, or blank if it was collected from a stream. */
export function orSpoken(parts: Part[], { refusal, audio }: Fields): Part[] {
  if (withoutBlankText(parts).length > 0) return parts;
  const spoken = refusal || fieldsIn(audio).transcript;
  if (spoken) return [textPart({}, spoken)];
  return isRecord(audio) ? [filePart({}, "audio", [])] : parts;
}

/** Each server has its own name for reasoning, so a field of a message counts as that unless it is known not to be. */
export function kindOfMessageField(key: string): Kind | undefined {
  if (key === "audio") return "hosted";
  if (key === "extra_content") return "signature";
  return MESSAGE_FIELDS.includes(key) ? undefined : "reasoning";
}

export const openAIReader: Reader = {
  partsIn: ({ content, tool_calls: calls }) => [
    ...partsOf(content).map(openAIPart),
    ...partsOf(calls).map(callPart),
  ],
  kindOfField(key, path, { role }) {
    if (key === "thought_signature") return "signature";
    return path === "" && role !== "tool" ? kindOfMessageField(key) : undefined;
  },
};

/** Beside calls, a provider may insist on a field that it left blank, as DeepSeek does on `reasoning_content`. */
export function needsBlankField({ toolCalls }: TurnDraft, fields: Fields): true | undefined {
  return (toolCalls && Object.values(fields).includes("")) || undefined;
}

/** Without the copies of the text and the arguments that OpenAI's client adds in `parse` and `stream`. */
function asSent({ parsed, ...message }: Fields): Fields {
  if (!Array.isArray(message.tool_calls)) return message;
  const calls = partsOf(message.tool_calls).map((call) => {
    const { parsed_arguments, ...called } = fieldsIn(call.function);
    return parsed_arguments === undefined ? call : { ...call, function: called };
  });
  return { ...message, tool_calls: calls };
}

export function turnOfOpenAIReply(reply: Fields): TurnDraft {
  const { function_call: legacy, ...given } = asSent(reply);
  // The older `function_call` has no id, and its result names the function.
  const message = isRecord(legacy)
    ? { ...given, tool_calls: [{ id: legacy.name, type: "function", function: legacy }] }
    : given;
  const { role, content, tool_calls: calls, ...extra }: Fields = message;
  const said = partsOf(content).map(openAIPart);
  const foreign = said.map(({ raw }) => String(raw.type)).find((type) => CALLS_OF_OTHER_APIS.includes(type));
  if (foreign) refuse(`A part of type "${foreign}" does not belong in an OpenAI message.`);
  const parts = [...orSpoken(said, extra), ...partsOf(calls).map(callPart)];
  const draft = replyDraft(parts);
  return turnOf(draft, { format, message, parts, extra: { extra, blank: needsBlankField(draft, extra) } });
}

/** A tool's own object, rows or number, which the API takes only as text. */
function isToolValue(content: unknown): boolean {
  if (Array.isArray(content)) return !content.every((part) => typeof fieldsIn(part).type === "string");
  return typeof (content ?? "") !== "string";
}

export function turnOfOpenAIResult(given: Fields): TurnDraft {
  const message: Fields =
    given.role === "function" ? { ...given, role: "tool", tool_call_id: given.name } : given;
  const { role, content, tool_call_id: callId, ...extra } = message;
  const id = requireString("tool_call_id", callId);
  if (isToolValue(content)) return resultDraft(id, [jsonPart({}, content)], false, extra.name);
  const parts = openAIReader.partsIn(message);
  return turnOf(resultDraft(id, parts, false, extra.name), { format, message, parts, extra });
}

/** The second name for each of the cache's counts is DeepSeek's, and LiteLLM's. */
export function openAIUsage({ model, usage }: Fields): UsageRead {
  const counts = fieldsIn(usage);
  const details = fieldsIn(counts.prompt_tokens_details);
  return usageOf({
    model,
    input: counts.prompt_tokens,
    output: counts.completion_tokens,
    cacheRead: details.cached_tokens ?? counts.prompt_cache_hit_tokens,
    cacheWrite: details.cache_write_tokens ?? counts.cache_creation_input_tokens,
  });
}
