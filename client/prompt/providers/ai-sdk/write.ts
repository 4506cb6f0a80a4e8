// Writes a prompt for Vercel's AI SDK.

import type { LanguageModel, ModelMessage, SystemModelMessage } from "ai";
import { isRecord } from "../../../json.js";
import { type Accepts, frameworkAccepts } from "../../accepts.js";
import { placeMarkers } from "../../build/cache.js";
import { type Instruction, joined, optionsOf } from "../../build/instructions.js";
import { promptOf } from "../../build/prompt.js";
import { type AssistantStep, atLeastOne, type Call, replyAs, type Step } from "../../build/steps.js";
import type { PromptFile } from "../../files/ready.js";
import { fieldsIn, partsOf } from "../../parts.js";
import type { CacheOptions, Fields, PromptOptions, PromptSource } from "../../types.js";
import { textOrParts } from "../openai/write.js";

export interface ModelPromptOptions extends PromptOptions, CacheOptions {
  /** Says which files and cache markers the prompt may have. Without it, only those that every provider takes. */
  readonly model?: LanguageModel;
}

/** Spread it into `generateText` or `streamText`. */
export interface ModelPrompt<Instructions = string> {
  system?: Instructions;
  messages: ModelMessage[];
}

interface Message extends Fields {
  role: string;
}

/** An image is a file too, since version 7 warns of an `image` part. */
function filePart(file: PromptFile): Fields {
  const { kind, mediaType, name: filename } = file;
  return { type: "file", data: file.data("bytes"), mediaType, ...(kind === "document" && { filename }) };
}

function callPart({ id, name, input }: Call, raw: Fields): Fields {
  return {
    type: "tool-call",
    ...raw,
    toolCallId: id,
    toolName: name,
    input: isRecord(raw.input) ? raw.input : input,
  };
}

function replyOf(step: AssistantStep): Message {
  const { text = "", calls, own } = step;
  // A source is kept for the browser, and no model takes one.
  const parts = own?.parts.filter(({ raw }) => raw.type !== "source") ?? [];
  if (parts.length === 0 && calls.length === 0) return { role: "assistant", content: text };
  const content = replyAs(
    { ...step, own: { message: {}, parts } },
    (said) => ({ type: "text", text: said }),
    callPart,
  ).map((part) => {
    const about =
      part.type === "tool-approval-request" && calls.find(({ givenId }) => givenId === part.toolCallId);
    return about ? { ...part, toolCallId: about.id } : part;
  });
  return { ...own?.message, role: "assistant", content };
}

function resultMessages({ id, name, result }: Call): Fields[] {
  if (!result) return [];
  const output = { type: result.isError ? "error-text" : "text", value: result.text };
  const [{ artifact, ...given } = {}] = partsOf(result.own?.message.content);
  const part = { output, ...given, type: "tool-result", toolCallId: id, toolName: name };
  return [{ ...result.own?.message, content: [part] }];
}

function asOneMessage(messages: Fields[]): Message[] {
  if (messages.length === 0) return [];
  const fields = messages.reduce((all, message) => ({ ...all, ...message }));
  return [{ ...fields, role: "tool", content: messages.flatMap(({ content }) => partsOf(content)) }];
}

/** The SDK runs every call that the last message approves. So approvals of calls that have run come before the results. */
function toolMessages({ calls, own }: AssistantStep, approvals: Fields[]): Message[] {
  const decisionsOn = (hasRun: boolean): Fields[] =>
    (own?.parts ?? []).flatMap(({ kind, raw }) => {
      const isRun = calls.some(({ givenId, result }) => givenId === raw.toolCallId && result);
      if (kind !== "approval" || isRun !== hasRun) return [];
      return approvals.filter(({ content }) => partsOf(content)[0]?.approvalId === raw.approvalId).slice(-1);
    });
  return [decisionsOn(true), calls.flatMap(resultMessages), decisionsOn(false)].flatMap(asOneMessage);
}

function messagesOf(step: Step, approvals: Fields[]): Message[] {
  if (step.role === "user")
    return [{ content: textOrParts(step, filePart), ...step.own?.message, role: "user" }];
  return [replyOf(step), ...toolMessages(step, approvals)];
}

/** One message, unless the caller gave messages with options of their own. */
function systemMessages(instructions: Instruction[]): Message[] {
  const apart = instructions.some(({ block }) => block?.role === "system" && block.providerOptions);
  const all = apart ? instructions : [{ text: joined(instructions) }];
  return all.flatMap(({ text, block }: Instruction) =>
    text ? { ...(block?.role === "system" && block), role: "system", content: text } : [],
  );
}

function ownMarkers({ providerOptions }: Fields): unknown[] {
  const markers = Object.values(fieldsIn(providerOptions)).map(fieldsIn);
  return markers.flatMap(({ cacheControl, cachePoint }) => cacheControl ?? cachePoint ?? []).slice(0, 1);
}

function takesMarker({ role, content }: Message, { marksResults }: Accepts): boolean {
  const type = partsOf(content).at(-1)?.type;
  return role === "user" ? type === "text" : role === "tool" && type === "tool-result" && marksResults;
}

/** Each provider reads its own options, and ignores the others'. */
function mark(message: Message, markers: Record<string, Fields>): void {
  const options = fieldsIn(message.providerOptions);
  const marked = Object.entries(markers).map(([name, marker]) => [
    name,
    { ...fieldsIn(options[name]), ...marker },
  ]);
  message.providerOptions = { ...options, ...(Object.fromEntries(marked) as Fields) };
}

/**
 * `system` comes back as text, unless it was given as blocks, or `model` or `cache` lets it be marked for the cache.
 *
 * @example
 * const result = await generateText({ model, tools, ...toModelPrompt(exchange.context, { model }) });
 * await exchange.save(fromModelMessages(result.response.messages, result));
 */
export function toModelPrompt(
  source: PromptSource,
  options?: { readonly system?: string; readonly cache?: false; readonly model?: undefined },
): ModelPrompt;
export function toModelPrompt(
  source: PromptSource,
  options?: ModelPromptOptions,
): ModelPrompt<string | SystemModelMessage[]>;
export function toModelPrompt(
  source: PromptSource,
  options?: ModelPromptOptions,
): ModelPrompt<string | SystemModelMessage[]> {
  const { model, cache, ...rest } = optionsOf(options);
  // A string is a gateway's name for a model, such as "openai/gpt-5".
  const { provider, modelId } =
    typeof model === "string" ? { provider: "gateway", modelId: model } : (model ?? {});
  const accepts = frameworkAccepts(provider === "gateway" ? modelId : provider, modelId);
  const { instructions, steps, approvals } = promptOf(source, { ...rest, format: "ai-sdk", accepts });
  const messages = atLeastOne(steps).flatMap((step) => messagesOf(step, approvals));
  const system = systemMessages(instructions);

  // Anthropic's marker is safe whatever the model is. Bedrock's is refused by a model that has no cache.
  const forBedrock = Boolean(cache) || (accepts.cache !== "unknown" && provider?.includes("bedrock"));
  const rules = { ...accepts, marksResults: accepts.marksResults || !forBedrock };
  const request = {
    messages,
    inSystem: system.flatMap(ownMarkers),
    takesMarker: (message: Message) => takesMarker(message, rules),
  };
  const markers = placeMarkers(request, accepts, cache ?? (!model || accepts.cache !== "unknown"));
  const marksSystem = markers.system && Boolean(cache ?? model);
  const marker = {
    anthropic: { cacheControl: { type: "ephemeral", ...markers.life } },
    ...(forBedrock && { bedrock: { cachePoint: { type: "default", ...markers.life } } }),
  };
  for (const message of [...markers.messages.map((at) => messages[at]), marksSystem && system.at(-1)])
    if (message) mark(message, marker);
  const isText = !marksSystem && !Array.isArray(rest.system);
  return {
    ...(system.length > 0 && {
      system: isText ? joined(instructions) : (system as unknown as SystemModelMessage[]),
    }),
    messages: messages as ModelMessage[],
  };
}
