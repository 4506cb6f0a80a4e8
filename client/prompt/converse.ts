import { isRecord, type JsonObject } from "../json.js";
import { alternating } from "./alternating.js";
import { NO_MARKERS, placeMarkers } from "./cache-markers.js";
import { blocksOf, toolUsesIn } from "./converse-reply.js";
import { withoutBlankText } from "./drafts.js";
import { DOCUMENT_FORMATS } from "./file-limits.js";
import type { Fields } from "./native-json.js";
import { normalize } from "./normalize.js";
import type { AssistantStep, PromptStep, UserStep } from "./steps.js";
import { type Instruction, optionsOf } from "./system.js";
import type { Call } from "./tool-calls.js";
import type { CacheMarkerOptions, PromptFile, PromptOptions, PromptSource } from "./types.js";

export type ConverseFile =
  | { image: { format: "png" | "jpeg" | "gif" | "webp"; source: { bytes: Uint8Array } } }
  | {
      document: {
        format: "pdf" | "csv" | "html" | "md" | "txt" | "doc" | "docx" | "xls" | "xlsx";
        name: string;
        source: { bytes: Uint8Array };
      };
    };

/** A block that came from the model, such as its reasoning, goes back too, whatever its kind. */
export type ConverseBlock =
  | { text: string }
  | ConverseFile
  | { toolUse: { toolUseId: string; name: string; input: JsonObject } }
  | { toolResult: { toolUseId: string; content: ({ text: string } | ConverseFile)[]; status?: "error" } };

export interface ConverseMessage {
  role: "user" | "assistant";
  content: ConverseBlock[];
}

export interface ConverseToolConfig {
  readonly tools: readonly unknown[] | undefined;
}

export interface ConverseOptions<Tools extends ConverseToolConfig = never>
  extends PromptOptions, CacheMarkerOptions {
  /** Bedrock refuses tool blocks in a request that has no tools. Without this, past calls become text. */
  readonly toolConfig?: Tools;
}

/** Spread it into a `ConverseCommand` or a `ConverseStreamCommand`. */
export interface ConverseRequest<Tools extends ConverseToolConfig = never> {
  messages: ConverseMessage[];
  system?: { text: string }[];
  toolConfig?: Tools;
}

function fileBlock(file: PromptFile): ConverseFile {
  const source = { bytes: file.bytes };
  if (file.kind === "image")
    return { image: { format: file.mediaType.slice("image/".length), source } } as ConverseFile;
  return { document: { format: DOCUMENT_FORMATS[file.mediaType], name: file.name, source } } as ConverseFile;
}

function saidIn({ text, files = [] }: Pick<UserStep, "text" | "files">): ({ text: string } | ConverseFile)[] {
  return [{ text }, ...files.map(fileBlock)];
}

function resultBlocks({ id, result }: Call): ConverseBlock[] {
  if (!result) return [];
  const given = isRecord(result.message?.toolResult) ? result.message.toolResult : {};
  const blocks = withoutBlankText(blocksOf(given.content)) as { text: string }[];
  const content = blocks.length > 0 ? blocks : saidIn(result);
  // Only some models take a status, so a success goes without unless it came with one.
  const status = result.isError && { status: "error" as const };
  return [{ ...result.message, toolResult: { ...given, toolUseId: id, content, ...status } }];
}

function replyOf({ text, calls, message }: AssistantStep, hasTools: boolean): ConverseMessage {
  const blocks = blocksOf(message?.content).filter(
    (block) => hasTools || !(block.toolUse ?? block.toolResult),
  );
  const uses = toolUsesIn(blocks);
  if (blocks.length === 0 || uses.length !== calls.length) {
    const plain = calls.map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } }));
    return { role: "assistant", content: [...(text === undefined ? [] : [{ text }]), ...plain] };
  }
  const content = withoutBlankText(blocks).map((block) => {
    const at = uses.findIndex((use) => use === block.toolUse);
    const [use, call] = [uses[at], calls[at]];
    if (!use || !call) return block;
    const input = isRecord(use.input) ? use.input : call.input;
    return { ...block, toolUse: { ...use, toolUseId: call.id, name: call.name, input } };
  });
  return { ...message, role: "assistant", content: content as ConverseBlock[] };
}

function messagesOf(step: PromptStep, hasTools: boolean): ConverseMessage[] {
  if (step.role === "user") return [{ role: "user", content: saidIn(step) }];
  return [replyOf(step, hasTools), { role: "user", content: step.calls.flatMap(resultBlocks) }];
}

function systemBlocks({ text, block }: Instruction): Fields[] {
  if (block?.guardContent ?? block?.cachePoint) return [block];
  return text === undefined ? [] : [{ text }];
}

function markersIn(blocks: readonly unknown[]): number {
  return blocks.filter((block) => isRecord(block) && block.cachePoint).length;
}

function withMarker<Block>(blocks: Block[]): Block[] {
  return [...blocks, { cachePoint: { type: "default" } } as Block];
}

export function toConverse<Tools extends ConverseToolConfig = never>(
  source: PromptSource,
  options?: ConverseOptions<Tools>,
): ConverseRequest<NoInfer<Tools>> {
  const { system, toolConfig, cache } = optionsOf(options);
  const hasTools = Boolean(toolConfig?.tools?.length);
  const { instructions, steps } = normalize(source, { system, format: "converse", callsAsText: !hasTools });
  const messages = alternating(
    steps.flatMap((step) => messagesOf(step, hasTools)),
    (text): ConverseBlock => ({ text }),
  );
  const blocks = instructions.flatMap(systemBlocks) as { text: string }[];
  const markers = cache
    ? placeMarkers(messages, markersIn([...blocks, ...(toolConfig?.tools ?? [])]))
    : NO_MARKERS;
  return {
    messages: messages.map((message, at) =>
      markers.messages.includes(at) ? { ...message, content: withMarker(message.content) } : message,
    ),
    ...(blocks.length > 0 && {
      system: markers.system && markersIn(blocks) === 0 ? withMarker(blocks) : blocks,
    }),
    ...(hasTools && { toolConfig }),
  };
}
