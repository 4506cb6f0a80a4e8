// Reads the messages of Vercel's AI SDK.

import type { ModelMessage } from "ai";
import { isRecord } from "../../../json.js";
import { type InlineFile, inlineFileOf } from "../../files/inline.js";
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
} from "../../parts.js";
import { blockedIf, noteOf, replyDraft, resultDraft, textDraft, textIn, turnOf } from "../../read/drafts.js";
import { madeFrom } from "../../read/repeats.js";
import { type ModelCall, usageOf, type UsageRead, usagesOf } from "../../read/usage.js";
import type { Fields, TurnDraft } from "../../types.js";
import { STAND_INS } from "../../wording.js";

const format = "ai-sdk";

const FILE_TYPES = [
  "image",
  "file",
  "media",
  "image-data",
  "file-data",
  "image-url",
  "file-url",
  "image-file-id",
  "file-id",
];

/** What providers put in a part's `providerOptions`. */
const OPTION_KINDS = new Map<string, Kind>([
  ["thoughtSignature", "signature"],
  ["reasoning_details", "reasoning"],
  ["reasoningOpaque", "reasoning"],
  ["itemId", "hosted"],
  ["annotations", "hosted"],
  ["citations", "hosted"],
  ["caller", "hosted"],
]);

/** A provider runs its own tools, and puts their results in the same message. */
function label(raw: Fields, _: number, all: Fields[]): Part {
  const { type, text, toolCallId, toolName, input, ...extra } = raw;
  switch (type) {
    case "text":
      return textPart(raw, text, extra);
    case "reasoning":
    case "reasoning-file":
      return { kind: "reasoning", raw };
    case "tool-approval-request":
    case "tool-approval-response":
      return { kind: "approval", raw };
    case "tool-call":
    case "tool-result": {
      const isAnswered = all.some((part) => part.type === "tool-result" && part.toolCallId === toolCallId);
      if (isAnswered || raw.providerExecuted) return { kind: "hosted", raw };
      return { kind: "call", call: callOf(toolCallId, toolName, input), raw, extra };
    }
    default: {
      if (!FILE_TYPES.includes(String(type))) return { kind: "other", raw };
      const places = ["image", "data", "url", "data.data", "data.url"];
      return filePart(raw, String(type), places, { mediaType: raw.mediaType, name: raw.filename });
    }
  }
}

function labelled(content: unknown): Part[] {
  return partsOf(content).map(label);
}

function outputParts(output: unknown): Part[] {
  const { type, value, reason } = fieldsIn(output);
  if (type === "content") return labelled(value);
  if (type === "execution-denied") return [textPart({}, reason ?? "The call was denied.", { type })];
  return [
    typeof value === "string" && !String(type).endsWith("json") ? textPart({}, value) : jsonPart({}, value),
  ];
}

export const aiSdkReader: Reader = {
  partsIn({ role, content }) {
    const [first] = partsOf(content);
    return role === "tool" && first?.type === "tool-result" ? outputParts(first.output) : labelled(content);
  },
  kindOfField: (key, path) => (path.includes("providerOptions") ? OPTION_KINDS.get(key) : undefined),
};

/** A reply or a result that holds something which no provider's own message has. */
export function isModelMessage(message: Fields): boolean {
  const isOwn = (part: Fields): boolean =>
    String(part.type).startsWith("tool-") ||
    "providerOptions" in part ||
    (part.type === "reasoning" && "text" in part);
  const isReply = message.role === "assistant" || message.role === "tool";
  return isReply && !message.tool_calls && !message.tool_call_id && partsOf(message.content).some(isOwn);
}

/** What a customer said, with a stand-in for each part that is neither text nor an inline file. */
export function inputText(content: unknown): string {
  return textIn(labelled(content));
}

export function inlineFileIn(raw: Fields): InlineFile | undefined {
  const part = label(raw, 0, []);
  return part.kind === "file" ? inlineFileOf(part) : undefined;
}

function toolTurn({ role, content, ...fields }: Fields, part: Fields): TurnDraft {
  const message = { role, ...fields, content: [part] };
  const parts = aiSdkReader.partsIn(message);
  if (part.type === "tool-approval-response") {
    // An approval is a result of no call, so that people see it and it never passes for the tool's own result.
    const said = labelled([part.approved ? STAND_INS.approved : STAND_INS.denied, part.reason]);
    return turnOf(resultDraft(String(part.approvalId), said), { format, message, parts });
  }
  const { type, toolCallId, toolName, output, ...more } = part;
  const { type: outputType, value, ...ofOutput } = fieldsIn(output);
  const isError = ["error-text", "error-json", "execution-denied"].includes(String(outputType));
  const { id, name } = callOf(toolCallId, toolName, "");
  const extra = { fields, more, ofOutput, isList: outputType === "content" || undefined };
  return turnOf(resultDraft(id, parts, isError, name), { format, message, parts, extra });
}

function turnsOf(message: Fields): TurnDraft[] {
  const { role, content, ...extra } = message;
  if (role === "tool") return partsOf(content).map((part) => toolTurn(message, part));
  const parts = labelled(content);
  if (role === "assistant") {
    const pausedCalls = parts.flatMap(({ kind, raw }) => (kind === "approval" ? String(raw.toolCallId) : []));
    const draft = { ...replyDraft(parts), ...(pausedCalls.length > 0 && { pausedCalls }) };
    return [turnOf(draft, { format, message, parts, extra })];
  }
  if (role !== "user") return [noteOf(parts)];
  return [turnOf({ role: "USER", content: textIn(parts) }, { format, message, parts, extra })];
}

export function turnsOfModelMessage(message: Fields): TurnDraft[] {
  return turnsOf(message).map((turn) => madeFrom(message, turn));
}

/** Of a step, or of the part that ends one in a stream. */
export function stepUsage(step: object): UsageRead {
  const { usage, response } = step as Fields;
  const { inputTokens: input, outputTokens: output, inputTokenDetails } = fieldsIn(usage);
  const { cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = fieldsIn(inputTokenDetails);
  return usageOf({ model: fieldsIn(response).modelId, input, output, cacheRead, cacheWrite });
}

/** A step has no `steps`, and is the only one. */
function modelCallsIn(result: Fields): ModelCall[] {
  return (Array.isArray(result.steps) ? partsOf(result.steps) : [result]).map((step) => ({
    callIds: Array.isArray(step.toolCalls) ? partsOf(step.toolCalls).map(({ toolCallId }) => toolCallId) : [],
    usage: stepUsage(step),
  }));
}

/** With the result, each reply keeps its usage, and an exchange that a content filter stopped is kept out of later prompts. */
export function fromModelMessages(
  given: readonly ModelMessage[],
  result?: {
    readonly finishReason?: string;
    readonly rawFinishReason?: string;
    readonly response?: object;
    readonly responseMessages?: readonly ModelMessage[];
  },
): TurnDraft[] {
  // From version 7, a result's `response.messages` are only those of its last step.
  const isOfResult = isRecord(result?.response) && result.response.messages === given;
  const messages = (isOfResult ? result.responseMessages : undefined) ?? given;
  const turns = messages.flatMap(turnsOfModelMessage);
  // The SDK gives no message for an empty reply, which still answers the customer.
  const reasons = [result?.finishReason, result?.rawFinishReason];
  const [empty] = blockedIf(reasons, [textDraft("")]) as [TurnDraft];
  const last = turns.at(-1);
  if (!last || (empty.blocked && last.role !== "ASSISTANT")) turns.push(madeFrom(messages, empty));
  else if (empty.blocked) turns[turns.length - 1] = madeFrom(messages, blockedIf(reasons, [last])[0] ?? last);
  const usages = usagesOf(turns, modelCallsIn(result ?? {}));
  // In place, since a copy would no longer count as the message that it was read from.
  return turns.map((turn, at) => Object.assign(turn, usages[at] && { usage: usages[at] }));
}
