// Makes turns of a message's labelled parts, whichever provider they came from.

import { ArgumentError } from "../../errors.js";
import { MAX_FILES_PER_TURN } from "../../../model/attachments.js";
import { readyFile } from "../../attachments/files.js";
import { unstored } from "../../attachments/held.js";
import { suitsEveryModel } from "../build/calls.js";
import { inlineFileOf, linkIn } from "../files/inline.js";
import { encoded, FileReference, mapFields } from "../native/json.js";
import { asNative, type Native } from "../native/native.js";
import { callsIn, fieldsIn, isEmpty, type Part, withoutBlankText } from "../parts.js";
import type { Fields, Format, TurnDraft } from "../types.js";
import { fileLine, standInFor } from "../wording.js";

/** The providers' words for a reply that a guardrail or a filter stopped. */
const BLOCKED =
  /^(guardrail_intervened|content[_-]filter(ed)?|refusal|safety|prohibited_content|blocklist)$/i;

/** Bedrock's guardrail puts its own words in the reply. Every other filter leaves the text that it objected to. */
const REWORDED = /^guardrail_intervened$/i;

/** A message as its reader found it. */
export interface Read {
  readonly format: Format;
  readonly message: Fields;
  readonly parts: readonly Part[];
  /** What the message holds beside its parts, and a turn has no place for. */
  readonly extra?: Fields;
}

/** Names a field or a kind of content, never the content itself. */
export function refuse(cause: string): never {
  throw new ArgumentError(cause);
}

export function requireString(field: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(`${field} must be a string.`);
}

export function textDraft(content: string): TurnDraft {
  return { role: "ASSISTANT", content };
}

/** A line in place of a part that is not text. An inline file gets none, since it becomes an attachment. */
function standInsFor(part: Part): string[] {
  if (part.kind !== "file") return [standInFor(part.raw.type ?? Object.keys(part.raw)[0])];
  return inlineFileOf(part) ? [] : [standInFor(part.word, linkIn(part))];
}

/** What a customer or a tool said, with a stand-in for each part that is neither text nor an inline file. */
export function textIn(parts: readonly Part[]): string {
  return parts.flatMap((part) => ("text" in part ? part.text : standInsFor(part))).join("\n");
}

/** What a model said. Its working, such as a search of its own, is no part of what people read. */
export function replyDraft(parts: readonly Part[], separator = "", toolCalls = callsIn(parts)): TurnDraft {
  const said = parts.flatMap((part) => ("text" in part && part.text !== "" ? part.text : [])).join(separator);
  const links = parts.filter(({ kind }) => kind === "file").flatMap(standInsFor);
  const content = [...(said === "" ? [] : [said]), ...links].join("\n");
  if (toolCalls.length === 0) return textDraft(content);
  return { role: "ASSISTANT", ...(content !== "" && { content }), toolCalls };
}

export function resultDraft(
  toolCallId: string,
  parts: readonly Part[],
  isError = false,
  author?: unknown,
): TurnDraft {
  const named = typeof author === "string" && author !== "" && { author };
  return { role: "TOOL", toolCallId, content: textIn(parts), ...(isError && { isError }), ...named };
}

/** One text and then calls, with no field of their own, can be written again from the turn alone. */
function isPlain({ parts, extra }: Read): boolean {
  const isBare = (part: Part, at: number): boolean =>
    (part.kind === "call" || (part.kind === "text" && at === 0)) && isEmpty(part.extra);
  return isEmpty(extra) && withoutBlankText(parts).every(isBare);
}

function withValueAt(fields: Fields, [key = "", ...rest]: readonly string[], value: unknown): Fields {
  return { ...fields, [key]: rest.length > 0 ? withValueAt(fieldsIn(fields[key]), rest, value) : value };
}

/** `value`, with `swaps` made among the lists and plain objects in it. */
function swapped(value: unknown, swaps: ReadonlyMap<unknown, Fields>): unknown {
  if (Array.isArray(value)) return value.map((item) => swapped(item, swaps));
  if (value?.constructor !== Object) return swaps.get(value) ?? value;
  return swaps.get(value) ?? mapFields(value as Fields, (field) => swapped(field, swaps));
}

/** Makes attachments of the inline files, and gives the message with a reference in place of each one's data. */
function withFilesTaken(draft: TurnDraft, { parts, message }: Omit<Read, "format">): [TurnDraft, Fields?] {
  const found = parts.flatMap((part) => {
    const file = part.kind === "file" && inlineFileOf(part);
    return file ? { file, raw: part.raw, path: part.path } : [];
  });
  if (found.length === 0) return [draft, message];
  const attachments = found.map(({ file }) => unstored(readyFile(file)));
  const lines = attachments.splice(MAX_FILES_PER_TURN).map((file) => fileLine(file, "notKept"));
  const turn = { ...draft, attachments };
  if (lines.length > 0) return [{ ...turn, content: [draft.content ?? "", ...lines].join("\n").trimStart() }];
  // Without the message, prompts spell its files afresh, under their true types.
  if (draft.role !== "ASSISTANT" && found.some(({ file }) => file.isMislabelled)) return [turn];
  const references = found.map(
    ({ file, raw, path }, at) => [raw, withValueAt(raw, path, new FileReference(at, file.as))] as const,
  );
  return [turn, swapped(message, new Map(references)) as Fields];
}

/** Adds the message's files, and as `native` whatever else the draft has no place for. */
export function turnOf(draft: TurnDraft, read: Read): TurnDraft {
  const [turn, message] = withFilesTaken(draft, read);
  const calls = (draft.toolCalls ?? []).map(({ id, name }) => ({ id, name }));
  const more = {
    ...(message && !isPlain(read) && { message: encoded(message) }),
    ...(!suitsEveryModel(calls) && { calls }),
  };
  const native: Native = { v: 1, format: read.format, ...more };
  return Object.keys(more).length > 0 ? { ...turn, native } : turn;
}

export function noteOf(parts: readonly Part[]): TurnDraft {
  return withFilesTaken({ role: "SYSTEM", content: textIn(parts) }, { parts, message: {} })[0];
}

/** For a message that the model will go on from, as after Anthropic's `pause_turn`. It is no final reply. */
export function paused(turn: TurnDraft, format: Format): TurnDraft {
  return { ...turn, partial: true, native: { v: 1, format, ...asNative(turn.native), paused: true } };
}

/** `reasons` are why the model stopped. */
export function blockedIf(reasons: unknown[], turns: TurnDraft[]): TurnDraft[] {
  const isGiven = (words: RegExp): boolean =>
    reasons.some((reason) => typeof reason === "string" && words.test(reason));
  if (!isGiven(BLOCKED)) return turns;
  return turns.map((turn) => {
    const isRefused = turn.role === "ASSISTANT" && (turn.content || turn.attachments) && !isGiven(REWORDED);
    return { ...turn, blocked: true, ...(isRefused && { withheld: true }) };
  });
}
