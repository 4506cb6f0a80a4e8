// The caller's instructions, which may be text or the blocks of any format.

import { isRecord } from "../json.js";
import type { Fields } from "./native-json.js";
import type { PromptOptions, System } from "./types.js";
import { isBlank, wellFormed } from "./wording.js";

export interface Instruction {
  /** Absent from a block such as a cache marker. */
  readonly text?: string;
  /** As the caller gave it, for the format that it belongs to. */
  readonly block?: Fields;
}

function textOf({ text, content, guardContent }: Fields): unknown {
  return isRecord(guardContent) && isRecord(guardContent.text) ? guardContent.text.text : (text ?? content);
}

function instructionOf(given: unknown): Instruction[] {
  if (typeof given === "string") return isBlank(given) ? [] : [{ text: wellFormed(given) }];
  if (!isRecord(given)) throw new TypeError("system must be a string, or a list of strings and blocks.");
  const text = textOf(given);
  if (typeof text !== "string") return [{ block: given }];
  return instructionOf(text).map((instruction) => ({ ...instruction, block: given }));
}

export function instructionsOf(system: System | undefined): Instruction[] {
  return [system ?? []].flat().flatMap(instructionOf);
}

export function textsOf(instructions: readonly Instruction[]): string[] {
  return instructions.flatMap(({ text }) => text ?? []);
}

/** Instructions given in place of the options would be left out of the prompt in silence. */
export function optionsOf<Options extends PromptOptions>(given: Options | undefined): Partial<Options> {
  if (typeof given === "string" || Array.isArray(given))
    throw new TypeError("A prompt's options must be an object, such as { system }.");
  return given ?? {};
}
