// Writes a request for Anthropic's Messages API.

import { isRecord, type JsonObject } from "../../../json.js";
import { ACCEPTS } from "../../accepts.js";
import { markersIn, placeMarkers } from "../../build/cache.js";
import { type Instruction, optionsOf } from "../../build/instructions.js";
import { promptOf } from "../../build/prompt.js";
import { type Call, replyAs, saidAs, type Step, takingTurns } from "../../build/steps.js";
import type { PromptFile } from "../../files/ready.js";
import type { CacheOptions, Fields, PromptOptions, PromptSource } from "../../types.js";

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
export type AnthropicBlock = { cache_control?: { type: "ephemeral"; ttl?: "5m" | "1h" } } & (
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

export interface AnthropicOptions extends PromptOptions, CacheOptions {
  /** The request's tools, if you put cache markers on any. They are only counted, so still send them yourself. */
  readonly tools?: readonly object[];
}

/** Spread it into `messages.create` or `messages.stream`. */
export interface AnthropicRequest {
  messages: AnthropicMessage[];
  system?: BlockOf<"text">[];
}

function textBlock(text: string): Fields {
  return { type: "text", text };
}

function fileBlock(file: PromptFile): Fields {
  const source = { type: "base64", media_type: file.mediaType, data: file.data("base64") };
  return { type: file.kind, source, ...(file.kind === "document" && { title: file.name }) };
}

function callBlock({ id, name, input }: Call, raw: Fields): Fields {
  return { type: "tool_use", ...raw, id, name, input: isRecord(raw.input) ? raw.input : input };
}

function resultBlocks({ id, result }: Call): Fields[] {
  if (!result) return [];
  const { own, files, text, isError } = result;
  const given = Array.isArray(own?.message.content) ? own.parts.map(({ raw }) => raw) : [];
  const content = given.length > 0 ? given : files.length > 0 ? saidAs(result, textBlock, fileBlock) : text;
  return [
    { ...own?.message, type: "tool_result", tool_use_id: id, content, ...(isError && { is_error: true }) },
  ];
}

function messagesOf(step: Step): { role: Step["role"]; content: Fields[] }[] {
  if (step.role === "user") return [{ role: "user", content: saidAs(step, textBlock, fileBlock) }];
  return [
    { role: "assistant", content: replyAs(step, textBlock, callBlock) },
    { role: "user", content: step.calls.flatMap(resultBlocks) },
  ];
}

function systemBlocks({ text, block }: Instruction): Fields[] {
  return text === undefined ? [] : [{ ...(block?.type === "text" && block), ...textBlock(text) }];
}

export function toAnthropic(source: PromptSource, options?: AnthropicOptions): AnthropicRequest {
  const { cache, tools, ...rest } = optionsOf(options);
  const { instructions, steps } = promptOf(source, { ...rest, format: "anthropic" });
  const last = steps.at(-1);
  const messages = takingTurns(
    steps.flatMap(messagesOf),
    textBlock,
    last?.role === "assistant" && last.stop === "paused",
  );

  const system = instructions.flatMap(systemBlocks);
  const own = { inTools: markersIn(tools, "cache_control"), inSystem: markersIn(system, "cache_control") };
  const markers = placeMarkers(
    { ...own, messages, takesMarker: ({ role }) => role === "user" },
    ACCEPTS.anthropic,
    cache,
  );
  const marked = [
    ...markers.messages.map((at) => messages[at]?.content.at(-1)),
    markers.system && system.at(-1),
  ];
  for (const block of marked) if (block) block.cache_control = { type: "ephemeral", ...markers.life };
  return { messages, ...(system.length > 0 && { system }) } as AnthropicRequest;
}
