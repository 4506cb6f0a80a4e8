// Writes a request for Bedrock's Converse and ConverseStream.

import { DOCUMENT_FORMATS } from "../../../attachments/endings.js";
import { isRecord, type JsonObject } from "../../../json.js";
import { type Accepts, bedrockAccepts } from "../../accepts.js";
import { markersIn, placeMarkers } from "../../build/cache.js";
import { type Instruction, optionsOf } from "../../build/instructions.js";
import { promptOf } from "../../build/prompt.js";
import { type Call, replyAs, resultText, saidAs, type Step, takingTurns } from "../../build/steps.js";
import type { PromptFile } from "../../files/ready.js";
import { fieldsIn, type Part, partsOf } from "../../parts.js";
import type { CacheOptions, Fields, PromptOptions, PromptSource } from "../../types.js";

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

export interface ConverseOptions<
  Tools extends ConverseToolConfig = never,
  Id extends string | undefined = undefined,
>
  extends PromptOptions, CacheOptions {
  /** Says what the model takes, such as cache markers. Without it, the prompt has only what every model takes. */
  readonly modelId?: Id;
  /** Bedrock refuses tool blocks in a request that has no tools. Without this, past calls become text. */
  readonly toolConfig?: Tools;
  /**
   * Claude sees a PDF's pages only with citations on. Turn them off for a structured output, which cannot have them.
   * @default true
   */
  readonly citations?: boolean;
}

/** Give it to a `ConverseCommand` or a `ConverseStreamCommand`. It has a `modelId` if it was made with one. */
export type ConverseRequest<
  Tools extends ConverseToolConfig = never,
  Id extends string | undefined = undefined,
> = {
  messages: ConverseMessage[];
  system?: { text: string }[];
  toolConfig?: Tools;
} & ([Id] extends [undefined] ? unknown : { modelId: Id });

interface Message {
  role: Step["role"];
  content: Fields[];
}

function textBlock(text: string): Fields {
  return { text };
}

function fileBlock(file: PromptFile): Fields {
  const source = { bytes: file.data("bytes") };
  if (file.kind === "image") return { image: { format: file.mediaType.slice("image/".length), source } };
  return { document: { format: DOCUMENT_FORMATS[file.mediaType], name: file.name, source } };
}

function callBlock({ id, name, input }: Call, raw: Fields): Fields {
  const use = fieldsIn(raw.toolUse);
  return { ...raw, toolUse: { ...use, toolUseId: id, name, input: isRecord(use.input) ? use.input : input } };
}

/** Bedrock takes only an object as `json`, and none that has a `__type` key, as those of .NET services do. */
function ownBlock(part: Part): Fields {
  if (part.kind !== "json") return part.raw;
  return isRecord(part.raw.json) && !part.text.includes('"__type":') ? part.raw : { text: part.text };
}

function resultBlocks({ id, result }: Call, { hasErrorStatus }: Accepts): Fields[] {
  if (!result) return [];
  const own = result.isError && !hasErrorStatus ? undefined : result.own;
  const { status, ...given } = fieldsIn(own?.message.toolResult);
  const said = hasErrorStatus ? result : { ...result, text: resultText(result) };
  const content = own?.parts.length ? own.parts.map(ownBlock) : saidAs(said, textBlock, fileBlock);
  const outcome = hasErrorStatus &&
    (result.isError || status !== undefined) && { status: result.isError ? "error" : status };
  return [{ ...own?.message, toolResult: { ...given, toolUseId: id, content, ...outcome } }];
}

/** A caller may fall back on another model in the middle of an answer. */
function isOfAnotherModel({ raw }: Part, { signsReasoning }: Accepts): boolean {
  const { reasoningText } = fieldsIn(raw.reasoningContent);
  if (signsReasoning === undefined || !isRecord(reasoningText)) return false;
  return Boolean(reasoningText.signature) !== signsReasoning;
}

function messagesOf(step: Step, accepts: Accepts, hasTools: boolean): Message[] {
  if (step.role === "user") return [{ role: "user", content: saidAs(step, textBlock, fileBlock) }];
  // Even the provider's own tools are refused in a request that has none.
  const isRefused = (part: Part): boolean =>
    (part.kind === "hosted" && !hasTools) || isOfAnotherModel(part, accepts);
  const own = step.own?.parts.some(isRefused) ? undefined : step.own;
  return [
    { ...own?.message, role: "assistant", content: replyAs({ ...step, own }, textBlock, callBlock) },
    { role: "user", content: step.calls.flatMap((call) => resultBlocks(call, accepts)) },
  ];
}

/** Ours go after the results, but a tool can give a document as text or by its place in S3. */
function isResultWithDocument({ toolResult }: Fields): boolean {
  return partsOf(fieldsIn(toolResult).content).some(({ document }) => document);
}

/** Claude wants citations on all documents or on none. Word and Excel files cannot have them, nor can one in a result. */
function addCitations(messages: Message[]): void {
  const blocks = messages.flatMap(({ content }) => content);
  const documents = blocks.map(({ document }) => document).filter(isRecord);
  if (blocks.some(isResultWithDocument) || documents.some(({ format }) => format !== "pdf")) return;
  for (const document of documents) document.citations = { enabled: true };
}

/** Bedrock refuses a marker straight after a document, and Nova one after a result. */
function takesMarker({ role, content }: Message, { marksResults }: Accepts): boolean {
  const last = content.at(-1) ?? {};
  return role === "user" && (last.text !== undefined || (marksResults && !isResultWithDocument(last)));
}

function systemBlocks({ text, block }: Instruction): Fields[] {
  if (block?.guardContent ?? block?.cachePoint) return [block];
  return text === undefined ? [] : [{ text }];
}

export function toConverse<
  Tools extends ConverseToolConfig = never,
  Id extends string | undefined = undefined,
>(source: PromptSource, options?: ConverseOptions<Tools, Id>): ConverseRequest<NoInfer<Tools>, NoInfer<Id>> {
  const { modelId, toolConfig, cache, citations = true, ...rest } = optionsOf(options);
  const model = bedrockAccepts(modelId);
  const accepts = citations || model.seesPages === true ? model : { ...model, seesPages: false };
  const hasTools = Boolean(toolConfig?.tools?.length);
  const { instructions, steps } = promptOf(source, {
    ...rest,
    format: "converse",
    accepts,
    callsAsText: !hasTools,
  });
  const messages = takingTurns(
    steps.flatMap((step) => messagesOf(step, accepts, hasTools)),
    textBlock,
  );
  if (accepts.seesPages === "with citations") addCitations(messages);

  const system = instructions.flatMap(systemBlocks);
  const own = {
    inTools: markersIn(toolConfig?.tools, "cachePoint"),
    inSystem: markersIn(system, "cachePoint"),
  };
  const markers = placeMarkers(
    { ...own, messages, takesMarker: (message) => takesMarker(message, accepts) },
    accepts,
    cache,
  );
  const marked = [
    ...markers.messages.map((at) => messages[at]?.content),
    markers.system && system.length > 0 && system,
  ];
  for (const blocks of marked) if (blocks) blocks.push({ cachePoint: { type: "default", ...markers.life } });
  return {
    ...(modelId !== undefined && { modelId }),
    messages,
    ...(system.length > 0 && { system }),
    ...(hasTools && { toolConfig }),
  } as ConverseRequest<Tools, Id>;
}
