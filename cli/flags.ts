// What several commands' flags have in common.

import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { OUTPUTS } from "./outputs-file.js";

export const DEFAULT_DATA_DIR = ".manga-memory";
export const DEFAULT_OUTPUTS = join(DEFAULT_DATA_DIR, OUTPUTS);

export interface ApiFlags {
  readonly outputs: string;
  readonly stack?: string;
  readonly json?: boolean;
}

/** A command that calls a running stack. */
export function apiCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .option("--outputs <file>", 'from "local" or "cdk deploy --outputs-file"', notEmpty, DEFAULT_OUTPUTS)
    .option("--stack <name>", "the stack to use, if that file has several", onlyOne)
    .option("--json", "print JSON");
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** An unset shell variable must not pass for a flag that was left out. */
export function notEmpty(text: string): string {
  if (text === "") throw new InvalidArgumentError("It is empty.");
  return text;
}

/** Commander would otherwise keep the last value of a repeated flag, and drop the others in silence. */
export function onlyOne(text: string, previous?: string): string {
  if (previous !== undefined) throw new InvalidArgumentError("Give this flag once.");
  return notEmpty(text);
}
