// A prompt before a format has spelled it, and the rules of order that it must keep.

import { type Accepts, resultCanHold } from "../accepts.js";
import type { PromptFile } from "../files/ready.js";
import { callsIn, type Part } from "../parts.js";
import type { Fields } from "../types.js";
import { STAND_INS, tagged } from "../wording.js";
import type { CallRequest } from "./calls.js";

/** A turn's message as it came, if that was in the prompt's format and held more than the turn's other fields. */
export interface Own {
  readonly message: Fields;
  /** Without blank text. */
  readonly parts: readonly Part[];
}

export interface Said {
  /** Never blank. */
  readonly text: string;
  /** They go with `text`. `own` holds them already. */
  readonly files: readonly PromptFile[];
  readonly own?: Own;
}

export interface Result extends Said {
  readonly isError: boolean;
}

export interface Call extends CallRequest {
  /** Absent only from a call that was left open. */
  readonly result?: Result;
}

export interface UserStep extends Said {
  readonly role: "user";
}

/** It has text, calls or parts of its own. */
export interface AssistantStep {
  readonly role: "assistant";
  /** Never blank. */
  readonly text?: string;
  readonly calls: readonly Call[];
  readonly own?: Own;
  /** `own` is whole: it has its reasoning, and its ids on the provider's side. */
  readonly isWhole?: boolean;
  /** It stops in mid-reply, because it was cut off or because the model has more to say. */
  readonly stop?: "cut off" | "paused";
}

export type Step = UserStep | AssistantStep;

export function userSays(text: string, files: readonly PromptFile[] = []): UserStep {
  return { role: "user", text, files };
}

export function assistantSays(text: string | undefined, calls: readonly Call[] = []): AssistantStep[] {
  return text === undefined && calls.length === 0 ? [] : [{ role: "assistant", text, calls }];
}

/** For a format with no place to say that a tool failed. */
export function resultText({ text, isError }: Result): string {
  return isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;
}

/** A tool's work as plain text, on the user's side so that the model does not learn to write it. */
export function toolRecord(
  name: string | null | undefined,
  input: string | undefined,
  result?: Result,
): UserStep {
  const lines = [input && `Input: ${input}`, result && `Result: ${resultText(result)}`];
  return userSays(tagged("tool_record", lines.filter(Boolean).join("\n"), name), result?.files);
}

/** A result that goes back as it came has its files in it already. */
function holdsItsFiles({ own, files, isError }: Result, accepts: Accepts): boolean {
  if (own) return true;
  return (
    accepts.filesInResults !== "as it came" &&
    files.every(({ kind }) => resultCanHold(accepts, kind, isError))
  );
}

/** Moves the files that results cannot hold into a user's message after them. */
function withResultFilesAfter(step: Step, accepts: Accepts): Step[] {
  if (step.role === "user") return [step];
  const moved: PromptFile[] = [];
  const calls = step.calls.map((call) => {
    if (!call.result || holdsItsFiles(call.result, accepts)) return call;
    moved.push(...call.result.files);
    return { ...call, result: { ...call.result, files: [] } };
  });
  // While a call is open, nothing may come between it and its result.
  const canFollow = moved.length > 0 && calls.every(({ result }) => result);
  return [{ ...step, calls }, ...(canFollow ? [userSays(STAND_INS.resultFiles, moved)] : [])];
}

/** Some models refuse a user's message straight after a result, and any would go on with a reply that was cut off. */
function withStandIns(step: Step, at: number, steps: Step[]): Step[] {
  const isUserNext = steps[at + 1]?.role === "user";
  if (step.role === "user") return [step];
  if (step.calls.length > 0) return isUserNext ? [step, ...assistantSays(STAND_INS.noReply)] : [step];
  return step.stop === "cut off" && !isUserNext ? [step, userSays(STAND_INS.cutOff)] : [step];
}

/** Joins two steps if they are from one side. If either must go back unchanged, a stand-in goes between them instead. */
function merged(first: Step, second: Step): Step[] {
  const text = [first.text, second.text].filter(Boolean).join("\n\n");
  if (first.role === "user" && second.role === "user") {
    if (first.own ?? second.own) return [first, ...assistantSays(STAND_INS.noReply), second];
    return [userSays(text, [...first.files, ...second.files])];
  }
  if (first.role === "user" || second.role === "user" || first.calls.length > 0) return [first, second];
  if (first.isWhole || (second.isWhole && second.own)) return [first, userSays(STAND_INS.noMessage), second];
  return [{ ...second, text, own: undefined }];
}

function alternating(steps: Step[]): Step[] {
  const all = steps[0]?.role === "assistant" ? [userSays(STAND_INS.start)] : ([] as Step[]);
  for (const step of steps) {
    const last = all.pop();
    all.push(...(last ? merged(last, step) : [step]));
  }
  return all;
}

export function inOrder(steps: Step[], accepts: Accepts): Step[] {
  const ordered = steps.flatMap((step) => withResultFilesAfter(step, accepts)).flatMap(withStandIns);
  return accepts.needsAlternation ? alternating(ordered) : ordered;
}

/** For the APIs that refuse an empty list of messages. */
export function atLeastOne(steps: Step[]): Step[] {
  return steps.length > 0 ? steps : [userSays(STAND_INS.start)];
}

interface Message<Block> {
  role: "user" | "assistant";
  content: Block[];
}

/** Converse and Anthropic want roles that alternate, with a user's message first and last. Their blocks can be joined. */
export function takingTurns<Block>(
  messages: Message<Block>[],
  textBlock: (text: string) => Block,
  goesOn = false,
): Message<Block>[] {
  const all: Message<Block>[] = [];
  for (const message of messages.filter(({ content }) => content.length > 0)) {
    const last = all.at(-1);
    if (last?.role === message.role) last.content.push(...message.content);
    else all.push(message);
  }
  if (all[0]?.role !== "user") all.unshift({ role: "user", content: [textBlock(STAND_INS.start)] });
  // A model would continue a final assistant message, or refuse it.
  if (all.at(-1)?.role !== "user" && !goesOn)
    all.push({ role: "user", content: [textBlock(STAND_INS.noMessage)] });
  return all;
}

/** Files come before their text, as models read best, and as Bedrock needs before a cache marker. */
export function saidAs<Block>(
  { text, files }: Said,
  textBlock: (text: string) => Block,
  fileBlock: (file: PromptFile) => Block,
): Block[] {
  return [...files.map(fileBlock), textBlock(text)];
}

/** A reply's own parts if it has them, and otherwise its text and its calls. `callBlock` is given a call's own part, or none. */
export function replyAs(
  { text, calls, own }: AssistantStep,
  textBlock: (text: string) => Fields,
  callBlock: (call: Call, raw: Fields) => Fields,
): Fields[] {
  const parts = own?.parts ?? [];
  if (parts.length === 0 || callsIn(parts).length !== calls.length)
    return [...(text === undefined ? [] : [textBlock(text)]), ...calls.map((call) => callBlock(call, {}))];
  const waiting = [...calls];
  return parts.map(({ kind, raw }) => (kind === "call" ? callBlock(waiting.shift() as Call, raw) : raw));
}
