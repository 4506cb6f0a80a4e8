// Reads the items of OpenAI's Responses API, and those of its Agents SDK, which differ only in spelling.
// The items that a model gave in a row are one turn, whose `native` holds them as its message's `content`.

import { isRecord } from "../../../json.js";
import {
  callOf,
  fieldsIn,
  filePart,
  jsonPart,
  type Part,
  partsOf,
  type Reader,
  textPart,
} from "../../parts.js";
import {
  blockedIf,
  paused,
  replyDraft,
  requireString,
  resultDraft,
  textDraft,
  turnOf,
} from "../../read/drafts.js";
import { usageOf, type UsageRead } from "../../read/usage.js";
import type { Fields, TurnDraft } from "../../types.js";
import { STAND_INS } from "../../wording.js";

type ItemFormat = "responses" | "openai-agents";

/** An item of a response's `output`, or the result of a call. A message is known by its role instead. */
export interface ResponsesReplyItem {
  readonly type:
    `${string}_call` | `${string}_output` | `mcp_${string}` | "reasoning" | "compaction" | "program";
  readonly id?: string | null;
  readonly call_id?: string | null;
  readonly output?: unknown;
}

const ITEM_TYPE = /_call$|_output$|^mcp_|^(reasoning|compaction|program|additional_tools)$/;
const RESULT_TYPE = /_call_(output|result)$|^mcp_approval_response$/;
const FILE_TYPES = ["input_image", "input_file", "image", "file", "audio", "computer_screenshot"];
const FILE_PLACES = [
  "image_url",
  "file_data",
  "file_url",
  "data",
  "audio",
  "image",
  "image.data",
  "image.url",
  "file",
  "file.data",
  "file.url",
];

function isMessage({ type = "message", role }: Fields): boolean {
  return type === "message" && role === "assistant";
}

function isResult({ type, execution }: Fields): boolean {
  return type === "tool_search_output" ? execution === "client" : RESULT_TYPE.test(String(type));
}

export function isResponsesItem(item: unknown): boolean {
  if (!isRecord(item)) return false;
  if (!isMessage(item)) return ITEM_TYPE.test(String(item.type));
  const hasOwnText = partsOf(item.content).some(({ type }) => type === "output_text");
  return hasOwnText || (item.type === "message" && "status" in item && !("stop_reason" in item));
}

/** The Agents SDK's items have the same types, and the Responses API would refuse their fields. */
export function formatOf(items: readonly Fields[]): ItemFormat {
  return items.some((item) => "callId" in item || "providerData" in item) ? "openai-agents" : "responses";
}

function callIdOf(item: Fields): unknown {
  return item.call_id ?? item.callId ?? item.approval_request_id ?? item.id;
}

/** What an item says beyond its name and its state. The Agents SDK repeats those in `providerData`. */
function essenceOf({ id, type, status, call_id, callId, providerData, ...item }: Fields): Fields {
  return isRecord(providerData) ? { ...item, providerData: essenceOf(providerData) } : item;
}

/** A piece of a message's content, or of a call's output. */
function contentPart(raw: Fields): Part {
  const { text, ...extra } = essenceOf(raw);
  const said = text ?? raw.refusal;
  if (said !== undefined)
    return textPart(raw, said, extra, raw.annotations ?? fieldsIn(raw.providerData).annotations);
  if (!FILE_TYPES.includes(String(raw.type))) return { kind: "other", raw };
  const { mediaType, filename } = { ...raw, ...fieldsIn(raw.image ?? raw.file) };
  return filePart(raw, String(raw.type), FILE_PLACES, { mediaType, name: filename });
}

function itemPart(raw: Fields): Part {
  const { type, name } = raw;
  if (type === "reasoning") return { kind: "reasoning", raw };
  if (isMessage(raw)) {
    const { role, content, ...extra } = essenceOf(raw);
    const pieces = partsOf(content).map(contentPart);
    const text = pieces.map((piece) => ("text" in piece ? piece.text : "")).join("");
    const more = pieces.map((piece) => piece.extra ?? piece.raw);
    return textPart(
      raw,
      text,
      { ...extra, more },
      pieces.find(({ kind }) => kind === "cited"),
    );
  }
  if ((type === "hosted_tool_call" ? name : type) === "image_generation_call")
    return filePart(raw, "image", ["result", "output"]);
  // The provider's own calls, such as a web search, have no call id.
  const isCall = String(type).endsWith("_call") && typeof (raw.call_id ?? raw.callId) === "string";
  if (type !== "mcp_approval_request" && (!isCall || raw.execution === "server"))
    return { kind: "hosted", raw };
  const input = raw.arguments ?? raw.input ?? raw.action ?? raw.actions ?? raw.operation;
  const extra = type === "function_call" ? { ...essenceOf(raw), name: null, arguments: null } : { type };
  return { kind: "call", call: callOf(callIdOf(raw), name ?? type, input), raw, extra };
}

function outputParts({ type, output, approve, tools }: Fields): Part[] {
  if (type === "mcp_approval_response")
    return [textPart({}, approve ? STAND_INS.approved : STAND_INS.denied)];
  const isParts = [output].flat().every((part) => typeof part === "string" || fieldsIn(part).type);
  return isParts ? partsOf(output).map(contentPart) : [jsonPart({}, output ?? tools ?? "")];
}

export const responsesReader: Reader = {
  partsIn(message) {
    if (isResult(message)) return outputParts(message);
    return partsOf(message.content).map(message.role === "assistant" ? itemPart : contentPart);
  },
  kindOfField(key, path) {
    // The Agents SDK passes on what a Chat Completions server said.
    if (key === "thought_signature") return "signature";
    if (path.endsWith("providerData") && key.startsWith("reasoning")) return "reasoning";
    // The API looks up an item's id, and the reasoning that came before it.
    const isOfItem = path === "content" || path === "content.providerData";
    return isOfItem && (key === "id" || key === "caller") ? "hosted" : undefined;
  },
};

/** Without the fields that OpenAI's client adds to a response, and that its API refuses. */
function asInput({ parsed_arguments, created_by, ...item }: Fields): Fields {
  if (!isMessage(item) || !Array.isArray(item.content)) return item;
  return { ...item, content: partsOf(item.content).map(({ parsed, ...part }) => part) };
}

function replyTurn(items: Fields[], format: ItemFormat, isWholeReply: boolean): TurnDraft {
  const parts = items.map(itemPart);
  // The response stopped while the model was still thinking.
  if (isWholeReply && parts.every(({ kind }) => kind === "reasoning"))
    return { ...textDraft(""), partial: true };
  // Each message is a paragraph.
  const draft = replyDraft(parts, "\n\n");
  // Reasoning that was saved by itself can go back only if the call after it still has its id.
  const isLoneCall = format === "responses" && !isWholeReply && items.length === 1 && draft.toolCalls;
  const message = { role: "assistant", content: items };
  const turn = turnOf(draft, { format, message, parts, extra: isLoneCall ? { id: items[0]?.id } : {} });
  const hasAnswer = items.some((item) => isMessage(item) && item.phase !== "commentary");
  return isWholeReply || hasAnswer || draft.toolCalls ? turn : paused(turn, format);
}

function resultTurn(message: Fields, format: ItemFormat): TurnDraft {
  const { name, output, ...extra } = essenceOf(message);
  const { type, status } = message;
  const parts = outputParts(message);
  const draft = resultDraft(requireString("call_id", callIdOf(message)), parts, status === "failed", name);
  const isUsual =
    String(type).startsWith("function_call") && status !== "incomplete" && !Array.isArray(output);
  return turnOf(draft, { format, message, parts, extra: isUsual ? extra : { type } });
}

/** `isFinished` says that the items end a finished response, so that the model has no more to say. */
export function turnsOfItems(given: readonly Fields[], format: ItemFormat, isFinished = false): TurnDraft[] {
  const groups: [Fields, ...Fields[]][] = [];
  for (const item of given.map(asInput)) {
    const last = groups.at(-1);
    if (last && !isResult(last[0]) && !isResult(item)) last.push(item);
    else groups.push([item]);
  }
  return groups.map((items) =>
    isResult(items[0]) ? resultTurn(items[0], format) : replyTurn(items, format, isFinished),
  );
}

export function turnsOfResponse({
  output,
  status = "completed",
  incomplete_details: details,
}: Fields): TurnDraft[] {
  const items = partsOf(output);
  const read = turnsOfItems(items, formatOf(items), true);
  const turns = blockedIf([fieldsIn(details).reason], read.length > 0 ? read : [textDraft("")]);
  // A reply that stopped at its token limit is final, as in the other formats. One that failed or is still running is not.
  if (status === "completed" || status === "incomplete") return turns;
  return turns.map((turn) => (turn === turns.at(-1) ? { ...turn, partial: true } : turn));
}

export function responsesUsage({ model, usage }: Fields): UsageRead {
  const { input_tokens: input, output_tokens: output, input_tokens_details: details } = fieldsIn(usage);
  const { cached_tokens: cacheRead, cache_write_tokens: cacheWrite } = fieldsIn(details);
  return usageOf({ model, input, output, cacheRead, cacheWrite });
}
