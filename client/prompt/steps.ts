// A prompt before a format has spelled it.

import type { Fields } from "./native-json.js";
import type { Instruction } from "./system.js";
import { type Call, resultText } from "./tool-calls.js";
import type { PromptFile } from "./types.js";
import { STAND_INS, tagged } from "./wording.js";

export interface UserStep {
  readonly role: "user";
  /** Never blank. */
  readonly text: string;
  /** They go with `text`. A `message` holds them already. */
  readonly files?: readonly PromptFile[];
  /** As it came, if it was in the prompt's format and held more than text. */
  readonly message?: Fields;
}

/** It has text, calls or a message, and each call carries its result. */
export interface AssistantStep {
  readonly role: "assistant";
  /** Never blank. */
  readonly text?: string;
  readonly calls: readonly Call[];
  /** As it came, if it was in the prompt's format and held more than `text` and `calls`. */
  readonly message?: Fields;
  /** The messages that approve or deny its calls. */
  readonly approvals?: readonly Fields[];
  /** It was cut off. */
  readonly isPartial?: boolean;
  /** The model has more to say, and goes on from `message`. */
  readonly isPaused?: boolean;
  /** It belongs to the open exchange. */
  readonly isOpen?: boolean;
  /** Reasoning that came with `message`, or just before it, may have been left out. */
  readonly lacksReasoning?: boolean;
}

export type PromptStep = UserStep | AssistantStep;

export interface Prompt {
  readonly instructions: Instruction[];
  readonly steps: PromptStep[];
}

export function userSays(text: string, files?: readonly PromptFile[]): PromptStep {
  return { role: "user", text, files };
}

/** For the formats whose content is text, or a list of typed parts. */
export function textOrParts<Part>(
  { text, files = [] }: UserStep,
  filePart: (file: PromptFile) => Part,
): string | ({ type: "text"; text: string } | Part)[] {
  return files.length > 0 ? [{ type: "text", text }, ...files.map(filePart)] : text;
}

export function assistantSays(text: string | undefined, calls: readonly Call[] = []): AssistantStep[] {
  return text === undefined && calls.length === 0 ? [] : [{ role: "assistant", text, calls }];
}

/** A tool's work as plain text, on the user's side so that the model does not learn to write it. */
export function toolRecord(
  name: string | null | undefined,
  lines: string[],
  files?: readonly PromptFile[],
): PromptStep {
  return userSays(tagged("tool_record", lines.join("\n"), name), files);
}

export function withCallsAsText({ text, calls }: Pick<AssistantStep, "text" | "calls">): PromptStep[] {
  const records = calls.map(({ name, arguments: input, result }) =>
    toolRecord(
      name,
      [`Input: ${input}`, ...(result ? [`Result: ${resultText(result)}`] : [])],
      result?.files,
    ),
  );
  return [...assistantSays(text), ...records];
}

/** For a format whose results hold only text. While a call is open, nothing may come between it and its result. */
export function withResultFilesAfter(step: PromptStep): PromptStep[] {
  if (step.role === "user" || step.calls.some(({ result }) => !result)) return [step];
  const files = step.calls.flatMap(({ result }) => (result?.message ? [] : (result?.files ?? [])));
  return files.length > 0 ? [step, userSays(STAND_INS.resultFiles, files)] : [step];
}

/** Some models refuse a user's message straight after a result, and any would go on with a reply that was cut off. */
export function withStandIns(steps: PromptStep[]): PromptStep[] {
  return steps.flatMap((step, at) => {
    const isUserNext = steps[at + 1]?.role === "user";
    if (step.role === "user") return [step];
    if (step.calls.length > 0) return isUserNext ? [step, ...assistantSays(STAND_INS.noReply)] : [step];
    return step.isPartial && !isUserNext ? [step, userSays(STAND_INS.cutOff)] : [step];
  });
}

/** For the APIs that refuse an empty list of messages. */
export function atLeastOne(steps: PromptStep[]): PromptStep[] {
  return steps.length > 0 ? steps : [userSays(STAND_INS.start)];
}
