// The caller's instructions, which may be text or the blocks of any format.

import { ArgumentError } from "../../errors.js";
import { isRecord } from "../../json.js";
import type { Fields, PromptOptions, System } from "../types.js";
import { isBlank, wellFormed } from "../wording.js";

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
  const block = isRecord(given) ? given : {};
  const text = textOf(block);
  if (typeof text === "string") return instructionOf(text).map((instruction) => ({ ...instruction, block }));
  // A system message whose content is a list of parts.
  if (Array.isArray(text)) return text.flatMap(instructionOf);
  if (block.cachePoint ?? block.guardContent) return [{ block }];
  throw new ArgumentError("system must be a string, or a list of strings and blocks that have a text.");
}

export function instructionsOf(system: System | undefined): Instruction[] {
  return [system ?? []].flat().flatMap(instructionOf);
}

/** As one text, since many models refuse a second system message, or lose it. Empty if there are none. */
export function joined(instructions: readonly Instruction[]): string {
  return instructions.flatMap(({ text }) => text ?? []).join("\n\n");
}

/** OpenAI's parts of the given type, if the caller put a cache marker on any. Text alone could not hold it. */
export function markedParts(instructions: readonly Instruction[], type: string): Fields[] | undefined {
  const parts = instructions.flatMap(({ text, block }) => {
    const marker = block?.prompt_cache_breakpoint;
    return text === undefined
      ? []
      : { type, text, ...(isRecord(marker) && { prompt_cache_breakpoint: marker }) };
  });
  return parts.some((part) => part.prompt_cache_breakpoint) ? parts : undefined;
}

/** Instructions given in place of the options would be left out of the prompt in silence. */
export function optionsOf<Options extends PromptOptions>(given: Options | undefined): Partial<Options> {
  if (typeof given === "string" || Array.isArray(given))
    throw new ArgumentError("A prompt's options must be an object, such as { system }.");
  return given ?? {};
}
