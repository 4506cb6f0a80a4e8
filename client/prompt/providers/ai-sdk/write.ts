import type { ModelMessage, SystemModelMessage } from "ai";
import { toolCallsIn } from "../../ai-sdk-reply.js";
import { requestsIn, responsesIn } from "../../approvals.js";
import { NO_MARKERS, placeMarkers } from "../../cache-markers.js";
import { partsOf } from "../../drafts.js";
import type { Fields } from "../../native-json.js";
import { normalize } from "../../normalize.js";
import { type AssistantStep, atLeastOne, type PromptStep, textOrParts } from "../../steps.js";
import { type Instruction, optionsOf, textsOf } from "../../system.js";
import type { Call } from "../../tool-calls.js";
import type { CacheMarkerOptions, PromptFile, PromptOptions, PromptSource } from "../../types.js";
import { isRecord } from "../../../json.js";

/** Spread it into `generateText` or `streamText`. */
export interface ModelPrompt<Instructions = string> {
  system?: Instructions;
  messages: ModelMessage[];
}

function resultMessages({ id, name, result }: Call): Fields[] {
  if (!result) return [];
  const output = { type: result.isError ? "error-text" : "text", value: result.text };
  const [{ artifact, ...given } = {}] = partsOf(result.message?.content);
  const part = { output, ...given, type: "tool-result", toolCallId: id, toolName: name };
  return [{ ...result.message, content: [part] }];
}

function replyOf({ text, calls, message }: AssistantStep): Fields {
  const parts = partsOf(message?.content).filter((part) => !String(part.type).startsWith("source"));
  const given = toolCallsIn(parts);
  if (parts.length === 0 || given.length !== calls.length) {
    const plain = calls.map(({ id, name, input }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: name,
      input,
    }));
    return { role: "assistant", content: calls.length === 0 ? (text ?? "") : [...partsOf(text), ...plain] };
  }
  const content = parts.map((part) => {
    const call = calls[given.indexOf(part)];
    if (call) {
      return {
        ...part,
        toolCallId: call.id,
        toolName: call.name,
        input: isRecord(part.input) ? part.input : call.input,
      };
    }
    const about = calls.find(({ givenId }) => givenId === part.toolCallId);
    return about ? { ...part, toolCallId: about.id } : part;
  });
  return { ...message, role: "assistant", content };
}

function asOneMessage(messages: Fields[]): Fields[] {
  if (messages.length === 0) return [];
  const fields = messages.reduce((all, message) => ({ ...all, ...message }));
  return [{ ...fields, role: "tool", content: messages.flatMap(({ content }) => partsOf(content)) }];
}

/** The SDK runs each approved call that the last message names, so only those still to run are named there. */
function toolMessages({ calls, message, approvals = [] }: AssistantStep): Fields[] {
  const hasRun = (approval: Fields): boolean => {
    const request = requestsIn(message).find(
      ({ approvalId }) => approvalId === responsesIn(approval)[0]?.approvalId,
    );
    return calls.some(({ givenId, result }) => givenId === request?.toolCallId && result);
  };
  const waiting = approvals.filter((approval) => !hasRun(approval));
  return [approvals.filter(hasRun), calls.flatMap(resultMessages), waiting].flatMap(asOneMessage);
}

function filePart(file: PromptFile): Fields {
  const { mediaType, bytes } = file;
  if (file.kind === "image") return { type: "image", image: bytes, mediaType };
  return { type: "file", data: bytes, mediaType, filename: file.name };
}

function messagesOf(step: PromptStep): Fields[] {
  if (step.role === "user") return [{ content: textOrParts(step, filePart), ...step.message, role: "user" }];
  return [replyOf(step), ...toolMessages(step)];
}

/** Each provider reads its own options, and ignores the others'. */
const CACHE_MARKER = {
  anthropic: { cacheControl: { type: "ephemeral" } },
  bedrock: { cachePoint: { type: "default" } },
};

function hasMarker({ providerOptions }: Fields): boolean {
  return Object.values(providerOptions ?? {}).some(
    (own) => isRecord(own) && (own.cacheControl ?? own.cachePoint),
  );
}

function withMarker(message: Fields): Fields {
  const options = (message.providerOptions ?? {}) as Record<string, object | undefined>;
  const marked = Object.entries(CACHE_MARKER).map(([name, marker]) => [
    name,
    { ...options[name], ...marker },
  ]);
  return { ...message, providerOptions: { ...options, ...Object.fromEntries(marked) } as object };
}

function systemMessages({ text, block }: Instruction): Fields[] {
  return text === undefined
    ? []
    : [{ ...(block?.role === "system" && block), role: "system", content: text }];
}

/**
 * `system` comes back as text, unless it was given as blocks or `cache` has to mark it.
 *
 * @example
 * const result = await generateText({ model, tools, ...toModelPrompt(exchange.context) });
 * await exchange.save(fromModelMessages(result.response.messages, result));
 */
export function toModelPrompt(
  source: PromptSource,
  options?: { readonly system?: string; readonly cache?: false },
): ModelPrompt;
export function toModelPrompt(
  source: PromptSource,
  options?: PromptOptions & CacheMarkerOptions,
): ModelPrompt<string | SystemModelMessage[]>;
export function toModelPrompt(
  source: PromptSource,
  options?: PromptOptions & CacheMarkerOptions,
): ModelPrompt<string | SystemModelMessage[]> {
  const { system: given, cache } = optionsOf(options);
  const { instructions, steps } = normalize(source, { system: given, format: "ai-sdk" });
  const messages = atLeastOne(steps).flatMap(messagesOf) as (Fields & ModelMessage)[];
  const system = instructions.flatMap(systemMessages);
  const taken = system.filter(hasMarker).length;
  const markers = cache ? placeMarkers(messages, taken) : NO_MARKERS;
  const marked = system.map((message) =>
    markers.system && taken === 0 && message === system.at(-1) ? withMarker(message) : message,
  );
  const isText = !cache && !Array.isArray(given);
  return {
    ...(system.length > 0 && {
      system: isText ? textsOf(instructions).join("\n\n") : (marked as SystemModelMessage[]),
    }),
    messages: messages.map((message, at) =>
      markers.messages.includes(at) ? withMarker(message) : message,
    ) as ModelMessage[],
  };
}
