// Pairs tool calls with their results, and puts both in a form that every model's API takes.

import type { ToolCall } from "../../model/api.js";
import { type JsonObject, parseObject } from "../json.js";
import type { Fields } from "./native-json.js";
import type { Native } from "./native.js";
import type { FiledTurn, PromptFile, PromptTurn } from "./types.js";
import { isBlank, STAND_INS, wellFormed } from "./wording.js";

/** OpenAI's limit. Bedrock's is 64. */
const MAX_ID_LENGTH = 40;
const MAX_NAME_LENGTH = 64;

export interface Result {
  readonly text: string;
  readonly isError: boolean;
  /** They go with `text`. A `message` holds them already. */
  readonly files?: readonly PromptFile[];
  /** As it came, if it was in the prompt's format and held more than text. */
  readonly message?: Fields;
}

/** What a turn holds for the format that it came in, when that is the prompt's. */
export interface Own extends Pick<Native, "calls"> {
  readonly message?: Fields;
  /** It belongs to the open exchange. */
  readonly isOpen?: boolean;
  readonly lacksReasoning?: boolean;
}

export interface Call {
  readonly id: string;
  /** As the model gave it. */
  readonly givenId: string;
  readonly name: string;
  readonly input: JsonObject;
  /** `input` as JSON, spelled as the model spelled it. */
  readonly arguments: string;
  /** Absent only from a call that was left open. */
  readonly result?: Result;
}

export interface Pairing {
  /** The calls of the turn at each position. */
  readonly calls: Call[][];
  /** The positions of the results that found their call. */
  readonly paired: ReadonlySet<number>;
}

interface Slot {
  readonly call: ToolCall;
  result?: Result;
  /** Of the result. */
  position?: number;
}

export function resultOf({ content, redacted, isError, files }: FiledTurn): Result {
  const text = redacted ? STAND_INS.redacted : wellFormed(content ?? "");
  return { text: isBlank(text) ? STAND_INS.blankResult : text, isError: isError ?? false, files };
}

/** For a format with no place to say that a tool failed. */
export function resultText({ text, isError }: Result): string {
  return isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;
}

function identifier(text: string, maxLength: number): string {
  return text.replace(/[^\w-]/g, "_").slice(0, maxLength) || "_";
}

export function suitsEveryModel(calls: readonly Pick<ToolCall, "id" | "name">[]): boolean {
  const areValid = calls.every(
    ({ id, name }) => id === identifier(id, MAX_ID_LENGTH) && name === identifier(name, MAX_NAME_LENGTH),
  );
  return areValid && new Set(calls.map(({ id }) => id)).size === calls.length;
}

function takeId(wanted: string, taken: Set<string>): string {
  let id = identifier(wanted, MAX_ID_LENGTH);
  for (let suffix = taken.size + 1; taken.has(id); suffix += 1) {
    id = `${identifier(wanted, MAX_ID_LENGTH - `_${suffix}`.length)}_${suffix}`;
  }
  taken.add(id);
  return id;
}

/** Arguments that are not a JSON object, such as those of a reply that was cut off, go inside one. */
function inputOf(call: ToolCall): Pick<Call, "input" | "arguments"> {
  const text = wellFormed(call.arguments);
  const parsed = parseObject(text);
  if (parsed) return { input: parsed, arguments: text };
  const input: JsonObject = isBlank(text) ? {} : { arguments: text };
  return { input, arguments: JSON.stringify(input) };
}

/** Ids get reused, so a result answers the nearest earlier turn that still waits for its id. */
function match(turns: readonly PromptTurn[]): { slots: Slot[][]; paired: Set<number> } {
  const slots = turns.map((turn) => (turn.toolCalls ?? []).map((call): Slot => ({ call })));
  const waiting: Slot[] = [];
  const paired = new Set<number>();
  turns.forEach((turn, position) => {
    const slot = waiting.find(({ call, result }) => !result && call.id === turn.toolCallId);
    if (slot && turn.role === "TOOL") {
      slot.result = resultOf(turn);
      slot.position = position;
      paired.add(position);
    }
    waiting.unshift(...(slots[position] ?? []));
  });
  return { slots, paired };
}

/**
 * An id is repaired in the light of earlier turns only, so that a prompt begins with the one before. The
 * exception is `leaveOpen`: unanswered calls that end the conversation keep their ids, for results yet to come.
 */
export function pairCalls(turns: readonly PromptTurn[], owns: readonly Own[], leaveOpen: boolean): Pairing {
  const { slots, paired } = match(turns);
  const latest = leaveOpen ? slots[turns.findLastIndex(({ role }) => role !== "TOOL")] : undefined;
  const open = new Set(latest?.filter(({ result }) => !result));
  const taken = new Set([...open].map(({ call }) => call.id));
  const unchanged = new Set<string>();

  const toCall = (slot: Slot, index: number, own: Own | undefined): Call => {
    const { call, position = -1, result: found = { text: STAND_INS.missingResult, isError: true } } = slot;
    const given = own?.calls?.[index] ?? call;
    const request = { givenId: given.id, name: identifier(call.name, MAX_NAME_LENGTH), ...inputOf(call) };
    if (open.has(slot)) return { ...request, id: given.id, ...(own?.calls && { name: given.name }) };
    const result = { ...found, message: owns[position]?.message };
    // A model takes its own ids back, even twice, but not one that another exchange has.
    if (!own?.isOpen || (taken.has(given.id) && !unchanged.has(given.id))) {
      return { ...request, id: takeId(call.id, taken), result };
    }
    taken.add(given.id);
    unchanged.add(given.id);
    return { ...request, id: given.id, name: given.name, result };
  };
  const calls = slots.map((ofTurn, at) => ofTurn.map((slot, index) => toCall(slot, index, owns[at])));
  return { calls, paired };
}

/** The positions of the results that answer a call made before `end`. */
export function resultsOfCallsBefore(turns: readonly PromptTurn[], end: number): Set<number> {
  const slots = match(turns).slots.slice(0, end).flat();
  return new Set(slots.flatMap(({ position }) => position ?? []));
}
