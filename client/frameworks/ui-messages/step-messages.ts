// What the AI SDK leaves out of a step's messages: its sources, its tools' own outputs, and all of a step that was cut off.

import type { TextStreamPart, ToolSet } from "ai";
import { MAX_NATIVE_BYTES } from "../../../model/limits.js";
import { partsOf } from "../../prompt/drafts.js";
import { type Fields, jsonText } from "../../prompt/native-json.js";
import { isRecord } from "../../json.js";

export type StreamPart = TextStreamPart<ToolSet>;

/** A source is stored among a message's parts, for people. No model takes one back. */
export function isSource({ type }: Fields): boolean {
  return type === "source";
}

/** Puts each source of a step where it came among the parts of the step's message. */
export function withSources(message: Fields, stepContent: readonly Fields[]): Fields {
  const rest = partsOf(message.content);
  if (message.role !== "assistant" || rest.every(({ type }) => type === "reasoning")) return message;
  const parts = stepContent.flatMap((part) => {
    if (isSource(part)) return [part];
    return part.type === rest[0]?.type && part.text === rest[0]?.text ? rest.splice(0, 1) : [];
  });
  return { ...message, content: [...parts, ...rest] };
}

/** Leaves room for what the model was told. */
const MAX_ARTIFACT_BYTES = MAX_NATIVE_BYTES / 2;

/** With `toModelOutput`, the browser is shown more than the model. That is kept as the result's `artifact`. */
export function withOutputs(message: Fields, stepContent: readonly Fields[]): Fields {
  if (message.role !== "tool") return message;
  const results = stepContent.filter(({ type, preliminary }) => type === "tool-result" && !preliminary);
  const content = partsOf(message.content).map((part) => {
    const result = results.find(({ toolCallId }) => toolCallId === part.toolCallId);
    if (!result || !isRecord(part.output)) return part;
    const json = jsonText(result.output);
    const isKept = json !== jsonText(part.output.value) && Buffer.byteLength(json) <= MAX_ARTIFACT_BYTES;
    return isKept ? { ...part, artifact: JSON.parse(json) as unknown } : part;
  });
  return { ...message, content };
}

function resultPart({ toolCallId, toolName }: Fields, output: Fields): Fields {
  return { type: "tool-result", toolCallId, toolName, output };
}

export function resultsIn(part: StreamPart): Fields[] {
  if (part.type === "tool-output-denied") return [resultPart(part, { type: "execution-denied" })];
  if (part.type === "tool-error") {
    const value = part.error instanceof Error ? part.error.message : String(part.error);
    return [resultPart(part, { type: "error-text", value })];
  }
  if (part.type !== "tool-result" || part.preliminary) return [];
  const value: unknown = part.output ?? null;
  return [resultPart(part, { type: typeof value === "string" ? "text" : "json", value })];
}

function isProviders(part: StreamPart): boolean {
  return "providerExecuted" in part && part.providerExecuted === true;
}

function replyParts(parts: readonly StreamPart[]): Fields[] {
  const content: Fields[] = [];
  const texts = new Map<string, { text: string; providerOptions?: unknown }>();
  for (const part of parts) {
    const [kind, phase] = part.type.split("-");
    if ((kind === "text" || kind === "reasoning") && "id" in part) {
      const text = texts.get(kind + part.id) ?? { type: kind, text: "" };
      if (phase === "start") content.push(text);
      if ("text" in part) text.text += part.text;
      if ("providerMetadata" in part && part.providerMetadata)
        Object.assign(text, { providerOptions: part.providerMetadata });
      texts.set(kind + part.id, text);
    } else if (part.type === "tool-call") {
      const { type, toolCallId, toolName, providerExecuted, providerMetadata: providerOptions } = part;
      content.push({ type, toolCallId, toolName, input: part.input, providerExecuted, providerOptions });
    } else if (part.type === "tool-approval-request") {
      const { toolCall, ...request } = part;
      content.push({ ...request, toolCallId: toolCall.toolCallId });
    } else if (part.type === "file") {
      content.push({ type: "file", data: part.file.base64, mediaType: part.file.mediaType });
    } else if (part.type === "source") content.push(part);
    else if (isProviders(part)) content.push(...resultsIn(part));
  }
  // A model refuses a call of its provider's that has no result.
  const answered = content.filter(({ type }) => type === "tool-result").map(({ toolCallId }) => toolCallId);
  return (
    content
      .filter(({ providerExecuted, toolCallId }) => !providerExecuted || answered.includes(toolCallId))
      // Reasoning that is hidden has no text, and its calls still need its signature.
      .filter(({ type, text, providerOptions }) => text !== "" || (type === "reasoning" && providerOptions))
  );
}

/** The messages of a step that never finished. The results of approved calls come before its start. */
export function cutOffMessages(parts: readonly StreamPart[]): Fields[] {
  const found = parts.findIndex(({ type }) => type === "start-step");
  const start = found < 0 ? parts.length : found;
  const results = (some: readonly StreamPart[]): Fields => ({
    role: "tool",
    content: some.filter((part) => !isProviders(part)).flatMap(resultsIn),
  });
  const step = parts.slice(start);
  const reply = { role: "assistant", content: replyParts(step) };
  return [results(parts.slice(0, start)), reply, results(step)].filter(
    ({ content }) => !partsOf(content).every((part) => isSource(part) || part.text === ""),
  );
}
