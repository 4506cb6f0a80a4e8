// Writes a request for Anthropic's Messages API.

import { isRecord, type JsonObject } from "../json.js";
import { alternating } from "./alternating.js";
import { isToolUse } from "./anthropic-reply.js";
import { NO_MARKERS, placeMarkers } from "./cache-markers.js";
import { partsOf, withoutBlankText } from "./drafts.js";
import { base64Of, type Fields } from "./native-json.js";
import { isReasoningPart } from "./native.js";
import { normalize } from "./normalize.js";
import type { AssistantStep, PromptStep, UserStep } from "./steps.js";
import { type Instruction, optionsOf } from "./system.js";
import type { Call } from "./tool-calls.js";
import type { CacheMarkerOptions, PromptFile, PromptOptions, PromptSource } from "./types.js";
import { STAND_INS } from "./wording.js";

export type AnthropicFile =
  | {
      type: "image";
      source: { type: "base64"; media_type: `image/${"png" | "jpeg" | "gif" | "webp"}`; data: string };
    }
  | {
      type: "document";
      title: string;
      source: { type: "base64"; media_type: "application/pdf"; data: string };
    };

/** A block that came from the model, such as its thinking, goes back too, whatever its kind. */
export type AnthropicBlock = { cache_control?: { type: "ephemeral" } } & (
  | { type: "text"; text: string }
  | AnthropicFile
  | { type: "tool_use"; id: string; name: string; input: JsonObject }
  | {
      type: "tool_result";
      tool_use_id: string;
      content: string | ({ type: "text"; text: string } | AnthropicFile)[];
      is_error?: boolean;
    }
);

type BlockOf<Type> = Extract<AnthropicBlock, { type: Type }>;

export type AnthropicMessage =
  | { role: "user"; content: BlockOf<"text" | "image" | "document" | "tool_result">[] }
  | { role: "assistant"; content: BlockOf<"text" | "tool_use">[] };

export interface AnthropicOptions extends PromptOptions, CacheMarkerOptions {}

/** Spread it into `messages.create` or `messages.stream`. */
export interface AnthropicRequest {
  messages: AnthropicMessage[];
  system?: BlockOf<"text">[];
}

function textBlock(text: string): Fields {
  return { type: "text", text };
}

function fileBlock(file: PromptFile): Fields {
  const source = { type: "base64", media_type: file.mediaType, data: base64Of(file.bytes) };
  return { type: file.kind, source, ...(file.kind === "document" && { title: file.name }) };
}

function saidIn({ text, files = [] }: Pick<UserStep, "text" | "files">): Fields[] {
  return [textBlock(text), ...files.map(fileBlock)];
}

function resultBlocks({ id, result }: Call): Fields[] {
  if (!result) return [];
  const given = result.message?.content;
  const blocks = Array.isArray(given) ? withoutBlankText(partsOf(given)) : [];
  const content = blocks.length > 0 ? blocks : result.files?.length ? saidIn(result) : result.text;
  const failure = result.isError && { is_error: true };
  return [{ ...result.message, type: "tool_result", tool_use_id: id, content, ...failure }];
}

function replyBlocks({ text, calls, message }: AssistantStep): Fields[] {
  const blocks = withoutBlankText(partsOf(message?.content));
  const uses = blocks.filter(isToolUse);
  if (blocks.length === 0 || uses.length !== calls.length)
    return [...partsOf(text), ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input }))];
  return blocks.map((block) => {
    const call = calls[uses.indexOf(block)];
    if (!call) return block;
    return {
      ...block,
      id: call.id,
      name: call.name,
      input: isRecord(block.input) ? block.input : call.input,
    };
  });
}

/**
 * A server tool's call and its result can lie in two messages, and the API refuses one without the other.
 * Gives the blocks of each step without such a half. A call that the model has yet to finish stays.
 */
function pairedBlocks(steps: PromptStep[]): Fields[][] {
  const replies = steps.map((step) => (step.role === "user" ? [] : replyBlocks(step)));
  const called = new Set(replies.flat().map(({ id }) => id));
  const answered = new Set(replies.flat().map(({ tool_use_id: id }) => id));
  const lastEnd = steps.findLastIndex(
    (step) => step.role === "user" || !(step.isPaused || step.calls.length),
  );
  return replies.map((blocks, at) =>
    blocks.filter(({ type, id, tool_use_id: callId }) => {
      if (String(type).endsWith("_tool_use")) return answered.has(id) || at > lastEnd;
      return callId === undefined || called.has(callId);
    }),
  );
}

function messagesOf(
  step: PromptStep,
  blocks: Fields[] = [],
): { role: PromptStep["role"]; content: Fields[] }[] {
  if (step.role === "user") return [{ role: "user", content: saidIn(step) }];
  return [
    { role: "assistant", content: blocks.length > 0 ? blocks : [textBlock(STAND_INS.noReply)] },
    { role: "user", content: step.calls.flatMap(resultBlocks) },
  ];
}

function systemBlocks({ text, block }: Instruction): Fields[] {
  return text === undefined ? [] : [{ ...(block?.type === "text" && block), ...textBlock(text) }];
}

/** Thinking takes no marker. */
function withMarker(blocks: Fields[]): Fields[] {
  const last = blocks.findLast((block) => !isReasoningPart(block));
  return blocks.map((block) => (block === last ? { ...block, cache_control: { type: "ephemeral" } } : block));
}

export function toAnthropic(source: PromptSource, options?: AnthropicOptions): AnthropicRequest {
  const { system, cache } = optionsOf(options);
  const { instructions, steps } = normalize(source, { system, format: "anthropic" });
  const replies = pairedBlocks(steps);
  const last = steps.at(-1);
  const messages = alternating(
    steps.flatMap((step, at) => messagesOf(step, replies[at])),
    textBlock,
    last?.role === "assistant" && last.isPaused,
  );
  const blocks = instructions.flatMap(systemBlocks);
  const taken = blocks.filter((block) => block.cache_control).length;
  const markers = cache ? placeMarkers(messages, taken) : NO_MARKERS;
  return {
    messages: messages.map((message, at) =>
      markers.messages.includes(at) ? { ...message, content: withMarker(message.content) } : message,
    ) as AnthropicMessage[],
    ...(blocks.length > 0 && {
      system: (markers.system && taken === 0 ? withMarker(blocks) : blocks) as BlockOf<"text">[],
    }),
  };
}
