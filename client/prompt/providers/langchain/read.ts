// Reads LangChain's messages, which hold its own blocks or pass on those of any provider.
// It imports only LangChain's types, so that it loads where LangChain is not installed.

import type { AIMessage, BaseMessage, ToolMessage } from "@langchain/core/messages";
import { isRecord } from "../../../json.js";
import {
  callOf,
  fieldsIn,
  filePart,
  firstText,
  isEmpty,
  type Kind,
  type Part,
  partsOf,
  type Reader,
  textPart,
} from "../../parts.js";
import { blockedIf, noteOf, refuse, replyDraft, resultDraft, textIn, turnOf } from "../../read/drafts.js";
import { usageOf, type UsageRead, withUsage } from "../../read/usage.js";
import type { Fields, TurnDraft } from "../../types.js";
import { anthropicPart } from "../anthropic/read.js";
import { converseFile } from "../converse/read.js";
import { kindOfMessageField, needsBlankField, openAIPart, orSpoken } from "../openai/read.js";

const format = "langchain";

const STOP_REASON = /^(finish|stop)_?reason$/i;
/** What providers say of a response, and not in it. Some put this among `additional_kwargs`. */
const ENVELOPE =
  /^(id|type|role|model|index|metrics|\$metadata|(finish|stop)_?(reason|sequence|message|details)|safetyRatings)$|usage|logprobs/i;

const REASONING_TYPES = ["reasoning", "reasoning_content", "thinking", "redacted_thinking"];
/** Copies of the message's `tool_calls`. */
const CALL_TYPES = ["tool_call", "tool_use", "function_call", "functionCall"];
const FILE_TYPES = ["image", "file", "audio", "video", "media", "inlineData"];

const FIELD_KINDS = new Map<string, Kind>([
  ["thoughtSignature", "signature"],
  ["thought_signature", "signature"],
  ["signatures", "signature"],
  ["__gemini_function_call_thought_signatures__", "signature"],
  ["reasoning", "reasoning"],
  ["reasoning_content", "reasoning"],
  ["reasoning_details", "reasoning"],
  ["__openai_function_call_ids__", "hosted"],
  ["tool_outputs", "hosted"],
  ["container", "hosted"],
  ["caller", "hosted"],
]);

function isReasoning({ type, thought, reasoningContent, value }: Fields): boolean {
  if (type === "non_standard") return isReasoning(fieldsIn(value));
  return REASONING_TYPES.includes(String(type)) || thought === true || isRecord(reasoningContent);
}

function label(raw: Fields): Part {
  // A stream numbers its parts.
  const { type, text, index, ...extra } = raw;
  if (isReasoning(raw)) return { kind: "reasoning", raw };
  if (text !== undefined)
    return textPart(raw, text, { ...extra, type: type !== "text" || null }, raw.citations ?? raw.annotations);
  if (CALL_TYPES.includes(String(type)))
    return { kind: "call", call: callOf(raw.id, raw.name, raw.args), raw, extra: { type } };
  if (isRecord(raw.source)) return anthropicPart(raw);
  const converse = converseFile(raw);
  if (converse) return converse;
  if (!FILE_TYPES.includes(String(type)) || isRecord(raw.file)) return openAIPart(raw);
  const labels = { ...fieldsIn(raw.inlineData), ...fieldsIn(raw.metadata), ...raw };
  return filePart(raw, String(type), ["data", "base64", "url", "inlineData.data"], {
    mediaType: firstText(labels.mimeType, labels.mime_type),
    name: firstText(labels.filename, labels.name, labels.title),
  });
}

export const langChainReader: Reader = {
  partsIn: ({ content }) => partsOf(content).map(label),
  kindOfField(key, path, owner) {
    // OpenAI looks up the id of a message or an item, and LangChain sends the items in `output` again.
    if (key === "id")
      return path === "" || "call_id" in owner || owner.type === "text" ? "hosted" : undefined;
    if (path === "response_metadata" && key === "output")
      return partsOf(owner.output).some(isReasoning) ? "reasoning" : "hosted";
    return FIELD_KINDS.get(key) ?? (path === "additional_kwargs" ? kindOfMessageField(key) : undefined);
  },
};

function recordsIn(value: unknown): Fields[] {
  if (typeof value !== "object" || value === null) return [];
  return [...(isRecord(value) ? [value] : []), ...Object.values(value).flatMap(recordsIn)];
}

/** For a `native` that another program wrote. It finds any provider's reasoning, at any depth. */
export const unknownReader: Reader = {
  partsIn: (message) => recordsIn(message).filter(isReasoning).map(label),
  kindOfField: (key) => FIELD_KINDS.get(key),
};

function withoutEnvelope(fields: object): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !ENVELOPE.test(key)));
}

/** `additional_kwargs.tool_calls` is OpenAI's copy of the calls, and is kept only if it says more. */
function kwargsOf(message: BaseMessage): Fields {
  const kwargs = withoutEnvelope(message.additional_kwargs);
  const saysMore = partsOf(kwargs.tool_calls).some(
    ({ id, type, index, function: called, ...more }) => !isEmpty(more),
  );
  return saysMore ? kwargs : { ...kwargs, tool_calls: undefined };
}

function replyTurn(reply: AIMessage): TurnDraft {
  const { content, name, id, tool_calls = [], invalid_tool_calls: invalid = [] } = reply;
  const additional_kwargs = kwargsOf(reply);
  const parts = orSpoken(partsOf(content).map(label), additional_kwargs);
  const draft = replyDraft(
    parts,
    "",
    [...tool_calls, ...invalid].map((call) => callOf(call.id, call.name, call.args)),
  );
  const ofCalls = tool_calls.map((call) => ({ ...call, type: null, id: null, name: null, args: null }));
  const extra = { name, additional_kwargs, ofCalls, blank: needsBlankField(draft, additional_kwargs) };
  // LangChain reads the parts by the provider and version that the response names.
  const response_metadata = withoutEnvelope(reply.response_metadata);
  const message = { content, name, tool_calls, additional_kwargs, id, response_metadata };
  return turnOf(draft, { format, message, parts, extra });
}

function stopReasonsOf({ response_metadata, additional_kwargs }: AIMessage): unknown[] {
  // A stream from Bedrock has its reason one level down.
  const places = [response_metadata, additional_kwargs, ...Object.values(response_metadata)].filter(isRecord);
  return places
    .flatMap(Object.entries)
    .flatMap(([key, value]: [string, unknown]) => (STOP_REASON.test(key) ? [value] : []));
}

function replyUsage({ usage_metadata, response_metadata, additional_kwargs }: AIMessage): UsageRead {
  const {
    input_tokens: input,
    output_tokens: output,
    input_token_details: details,
  } = fieldsIn(usage_metadata);
  const { cache_read: cacheRead, cache_creation: cacheWrite } = fieldsIn(details);
  const { model_name: name, model } = { ...additional_kwargs, ...response_metadata } as Fields;
  return usageOf({ model: name ?? model, input, output, cacheRead, cacheWrite });
}

function isReply(message: BaseMessage): message is AIMessage {
  return message.type === "ai";
}

function isResult(message: BaseMessage): message is ToolMessage {
  return message.type === "tool";
}

export function turnsOfMessage(given: BaseMessage): TurnDraft[] {
  const { content, additional_kwargs, name } = given;
  const parts = partsOf(content).map(label);
  const turnWith = (draft: TurnDraft, extra: Fields): TurnDraft[] => [
    turnOf(draft, { format, message: { content, ...extra }, parts, extra }),
  ];
  if (isReply(given))
    return blockedIf(stopReasonsOf(given), withUsage([replyTurn(given)], replyUsage(given)));
  if (isResult(given)) {
    const draft = resultDraft(callOf(given.tool_call_id, name, "").id, parts, given.status === "error", name);
    return turnWith(draft, {
      additional_kwargs,
      artifact: given.artifact as unknown,
      metadata: given.metadata,
    });
  }
  if (given.type === "human")
    return turnWith({ role: "USER", content: textIn(parts) }, { additional_kwargs, name });
  if (given.type === "system") return [noteOf(parts)];
  return refuse("Only human, AI, tool and system messages can be stored.");
}
