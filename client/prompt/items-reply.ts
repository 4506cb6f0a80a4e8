// Reads the items of OpenAI's Responses API, and those of its Agents SDK, which differ only in spelling.
// The items that a model gave in a row are one turn, whose `native` holds them as its message's `content`.

import type { ToolCall } from "../../model/api.js";
import { isRecord } from "../json.js";
import {
  callOf,
  inputText,
  isSame,
  partsOf,
  paused,
  replyDraft,
  requireString,
  resultDraft,
  textDraft,
  withNative,
  withoutBlankText,
} from "./drafts.js";
import { inlineFileIn, isGeneratedImage } from "./inline-files.js";
import type { Fields } from "./native-json.js";
import { isReasoningPart } from "./native.js";
import type { TurnDraft } from "./types.js";
import { STAND_INS } from "./wording.js";

export type ItemFormat = "responses" | "openai-agents";

/** The Agents SDK's items have the same types, and the Responses API would refuse their fields. */
export function formatOf(items: readonly Fields[]): ItemFormat {
  return items.some((item) => "callId" in item || "providerData" in item) ? "openai-agents" : "responses";
}

export function isMessageItem({ type = "message", role }: Fields): boolean {
  return type === "message" && role === "assistant";
}

/** A call that the caller must answer. The provider's own, such as a web search, has no call id. */
export function isCallItem({ type, call_id: id, callId, execution }: Fields): boolean {
  if (type === "mcp_approval_request") return true;
  return String(type).endsWith("_call") && typeof (id ?? callId) === "string" && execution !== "server";
}

export function isResultItem({ type, execution }: Fields): boolean {
  if (type === "tool_search_output") return execution === "client";
  return /_call_(output|result)$|^mcp_approval_response$/.test(String(type));
}

function callIdOf(item: Fields): unknown {
  return item.call_id ?? item.callId ?? item.approval_request_id ?? item.id;
}

function callIn(item: Fields): ToolCall {
  const input = item.arguments ?? item.input ?? item.action ?? item.actions ?? item.operation;
  return callOf(callIdOf(item), item.name ?? item.type, input);
}

/** Without the fields that OpenAI's client adds to a response, and that its API refuses. */
function asInput({ parsed_arguments, created_by, ...item }: Fields): Fields {
  if (!isMessageItem(item) || !Array.isArray(item.content)) return item;
  return { ...item, content: partsOf(item.content).map(({ parsed, ...part }) => part) };
}

/** What an item says beyond its name and its state. The Agents SDK repeats those in `providerData`. */
function essenceOf({ id, type, status, call_id, callId, providerData, ...item }: Fields): Fields {
  return isRecord(providerData) ? { ...item, providerData: essenceOf(providerData) } : item;
}

function isPlain(items: Fields[], { content, toolCalls }: TurnDraft): boolean {
  const kinds = items.map((item) => (isMessageItem(item) ? "message" : item.type));
  if (!kinds.every((kind) => kind === "message" || kind === "function_call")) return false;
  const said = items.map((item) => ({ ...essenceOf(item), content: partsOf(item.content).map(essenceOf) }));
  const text = content ? [{ role: "assistant", content: [{ text: content }] }] : [];
  const calls = (toolCalls ?? []).map(({ id, ...call }) => call);
  return isSame({ items: said }, { items: [...text, ...calls] });
}

function spokenIn(item: Fields): Fields[] {
  if (isGeneratedImage(item)) return inlineFileIn(item) ? [] : [{ type: "image" }];
  return isMessageItem(item) ? partsOf(item.content) : [];
}

/** Each message is a paragraph. */
function draftOf(items: Fields[]): TurnDraft {
  const messages = items.map(spokenIn).filter((parts) => withoutBlankText(parts).length > 0);
  const parts = messages.flatMap((each, at) =>
    at > 0 && each[0]?.text ? [{ text: "\n\n" }, ...each] : each,
  );
  return replyDraft(parts, items.filter(isCallItem).map(callIn));
}

function replyTurn(items: Fields[], format: ItemFormat, isWholeReply: boolean): TurnDraft {
  const draft = draftOf(items);
  const message = { role: "assistant", content: items };
  const hasAnswer = items.some((item) => isMessageItem(item) && item.phase !== "commentary");
  if (!isWholeReply && !hasAnswer && !draft.toolCalls) return paused(draft, format, message);
  // Reasoning that was saved by itself can go back only if the call after it still has its id.
  const needsId = format === "responses" && !isWholeReply && items.length === 1 && draft.toolCalls;
  return withNative(draft, format, isPlain(items, draft) && !needsId ? undefined : message);
}

function outputText({ type, output, approve, tools }: Fields): string {
  if (type === "mcp_approval_response") return approve ? STAND_INS.approved : STAND_INS.denied;
  const isParts = [output].flat().every((part) => typeof part === "string" || (isRecord(part) && part.type));
  return inputText(isParts ? output : { json: output ?? tools ?? "" });
}

function resultTurn(item: Fields, format: ItemFormat): TurnDraft {
  const { name, output, status, type } = item;
  const author = typeof name === "string" ? name : undefined;
  const id = requireString("call_id", callIdOf(item));
  const draft = resultDraft(id, outputText(item), status === "failed", author);
  const plain = { name, output: typeof output === "string" ? output : { type: "text", text: draft.content } };
  const isText = String(type).startsWith("function_call") && isSame(essenceOf(item), plain);
  return withNative(draft, format, isText && status !== "incomplete" ? undefined : item);
}

/** `isFinished` says that the items end a finished response, so that the model has no more to say. */
export function turnsOfItems(given: readonly Fields[], format: ItemFormat, isFinished = false): TurnDraft[] {
  const groups: [Fields, ...Fields[]][] = [];
  for (const item of given.map(asInput)) {
    const last = groups.at(-1);
    if (last && !isResultItem(last[0]) && !isResultItem(item)) last.push(item);
    else groups.push([item]);
  }
  return groups.map((items) => {
    if (isResultItem(items[0])) return resultTurn(items[0], format);
    // The response stopped while the model was still thinking.
    if (isFinished && items.every(isReasoningPart)) return { ...textDraft(""), partial: true };
    return replyTurn(items, format, isFinished);
  });
}
