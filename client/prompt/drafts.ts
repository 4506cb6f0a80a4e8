// The pieces from which every format's messages are turned into turns.

import { isDeepStrictEqual } from "node:util";
import { MAX_TOOL_CALLS } from "../../model/limits.js";
import type { ToolCall } from "../../model/api.js";
import { MAX_FILES_PER_TURN } from "../../model/attachments.js";
import { readyFile } from "../attachments/files.js";
import { unstored } from "../attachments/held.js";
import { isRecord, type Json } from "../json.js";
import { inlineFileIn, isFilePart, kindOf, linkIn, takeFiles } from "./inline-files.js";
import { encoded, type Fields, jsonText } from "./native-json.js";
import { asNative, type Format, hasReasoning, isEmpty, isReasoningPart, type Native } from "./native.js";
import { suitsEveryModel } from "./tool-calls.js";
import type { TurnDraft } from "./types.js";
import { fileLine, isBlank, standInFor } from "./wording.js";

const BLOCKED =
  /^(guardrail_intervened|content[_-]filter(ed)?|refusal|safety|prohibited_content|blocklist)$/i;

/** Names a field or a kind of content, never the content itself. */
export function refuse(cause: string): never {
  throw new TypeError(cause);
}

export function requireString(field: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(`${field} must be a string.`);
}

export function textDraft(content: string): TurnDraft {
  return { role: "ASSISTANT", content };
}

/** Some providers give a call no id. */
export function callOf(id: unknown, name: unknown, input: unknown): ToolCall {
  const text = (value: unknown): string => (["string", "number"].includes(typeof value) ? String(value) : "");
  return {
    id: text(id),
    name: text(name),
    arguments: typeof input === "string" ? input : jsonText(input ?? {}),
  };
}

export function resultDraft(
  toolCallId: string,
  content: string,
  isError = false,
  author?: string,
): TurnDraft {
  return { role: "TOOL", toolCallId, content, ...(isError && { isError }), ...(author && { author }) };
}

/** A message's parts. A string stands for one part of text. */
export function partsOf(content: unknown): Fields[] {
  const parts: unknown[] = [content ?? []].flat();
  return parts
    .map((part) => (typeof part === "string" ? { type: "text", text: part } : part))
    .filter(isRecord);
}

function textOf(part: Fields): string | undefined {
  if (isReasoningPart(part)) return undefined;
  if (part.json !== undefined) return jsonText(part.json);
  if (isRecord(part.citationsContent)) return partsOf(part.citationsContent.content).map(textOf).join("");
  const text = part.text ?? part.refusal;
  return typeof text === "string" ? text : undefined;
}

/** An inline file needs none, since it becomes an attachment. */
function standInsFor(part: Fields): string[] {
  return inlineFileIn(part) ? [] : [standInFor(kindOf(part), linkIn(part))];
}

/** What a customer or a tool said, with a stand-in for each part that is neither text nor an inline file. */
export function inputText(content: unknown): string {
  return partsOf(content)
    .flatMap((part) => textOf(part) ?? standInsFor(part))
    .join("\n");
}

/** What a model said. Its working parts, such as a search of its own, are no part of what people read. */
export function replyDraft(parts: Fields[], toolCalls: ToolCall[]): TurnDraft {
  const said = parts.map(textOf).join("");
  const content = [...(said === "" ? [] : [said]), ...parts.filter(isFilePart).flatMap(standInsFor)].join(
    "\n",
  );
  if (toolCalls.length === 0) return textDraft(content);
  return { role: "ASSISTANT", ...(content !== "" && { content }), toolCalls };
}

/** Models give blank text, and refuse it. A signature may ride on it, though. */
export function withoutBlankText(parts: Fields[]): Fields[] {
  return parts.filter(({ type, text, ...rest }) => {
    const isText = (type ?? "text") === "text" && typeof text === "string";
    return !(isText && isBlank(text) && isEmpty(rest));
  });
}

function pruned(value: Json): Json {
  if (Array.isArray(value)) return value.map(pruned);
  if (!isRecord(value)) return value;
  const filled = Object.entries(value).filter(([, field]) => !isEmpty(field));
  return Object.fromEntries(filled.map(([key, field]) => [key, pruned(field)]));
}

/** Whether `message` says nothing that `plain` does not. Empty fields say nothing. */
export function isSame(message: object, plain: object): boolean {
  return isDeepStrictEqual(pruned(encoded({ ...message })), pruned(encoded({ ...plain })));
}

/** Beside calls, a provider may insist on a field that it left blank, as DeepSeek does on `reasoning_content`. */
export function needsBlankField({ toolCalls }: TurnDraft, { content, ...fields }: Fields): boolean {
  return Boolean(toolCalls) && Object.values(fields).includes("");
}

/** Makes attachments of the files in a message. With more than a turn holds, the rest are named and the message is lost. */
function withFilesTaken(draft: TurnDraft, given: Fields | undefined): { draft: TurnDraft; message?: Fields } {
  const { files, message } = takeFiles(given ?? {}, draft.role === "ASSISTANT");
  if (files.length === 0) return { draft, message: given };
  const attachments = files.map(readyFile).map(unstored);
  const lines = attachments.splice(MAX_FILES_PER_TURN).map((file) => fileLine(file, "notKept"));
  if (lines.length === 0) return { draft: { ...draft, attachments }, message };
  return {
    draft: { ...draft, attachments, content: [draft.content ?? "", ...lines].join("\n").trimStart() },
  };
}

export function noteDraft(content: unknown): TurnDraft {
  return withFilesTaken({ role: "SYSTEM", content: inputText(content) }, { content }).draft;
}

/** Adds what the portable view cannot hold. Give no message for one that the view holds whole. */
export function withNative(portable: TurnDraft, format: Format, given: Fields | undefined): TurnDraft {
  const { draft, message } = withFilesTaken(portable, given);
  const calls = (draft.toolCalls ?? []).map(({ id, name }) => ({ id, name }));
  const hasOddCalls = !suitsEveryModel(calls);
  if (!message && !hasOddCalls) return draft;
  const native: Native = {
    v: 1,
    format,
    ...(message && { message: encoded(message) }),
    ...(hasOddCalls && { calls }),
  };
  return { ...draft, native };
}

/** A message that the model will go on from, as after Anthropic's `pause_turn`. It is no final reply. */
export function paused(draft: TurnDraft, format: Format, message: Fields): TurnDraft {
  const turn = withNative(draft, format, message);
  return { ...turn, partial: true, native: { v: 1, format, ...asNative(turn.native), paused: true } };
}

/** `reasons` are why the model stopped. */
export function blockedIf(reasons: unknown[], turns: TurnDraft[]): TurnDraft[] {
  const isBlocked = reasons.some((reason) => typeof reason === "string" && BLOCKED.test(reason));
  return isBlocked ? turns.map((turn) => ({ ...turn, blocked: true })) : turns;
}

/** More calls than a turn holds become several turns, which cannot go back as one message. */
function withFewerCalls(turn: TurnDraft): TurnDraft[] {
  const { toolCalls, native, content, attachments, ...rest } = turn;
  if (!toolCalls || toolCalls.length <= MAX_TOOL_CALLS) return [turn];
  const first = { ...rest, content, attachments, toolCalls: toolCalls.slice(0, MAX_TOOL_CALLS) };
  return [first, ...withFewerCalls({ ...rest, toolCalls: toolCalls.slice(MAX_TOOL_CALLS) })];
}

/** For the turns that are saved together. */
export function asOneSave(drafts: readonly TurnDraft[]): TurnDraft[] {
  const turns = drafts.flatMap(withFewerCalls);
  const signed = turns.findLastIndex(({ native }) => hasReasoning(native));
  return turns.map((turn, at) => {
    const native = asNative(turn.native ?? { v: 1, signedAhead: 0 });
    return native && at < signed ? { ...turn, native: { ...native, signedAhead: signed - at } } : turn;
  });
}
