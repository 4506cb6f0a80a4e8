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

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Takes an age such as `2h`, or a time with its zone. Gives the time in ISO 8601. */
export function pastTime(given: string, previous?: string): string {
  const text = onlyOne(given, previous);
  const [, count, unit = ""] = /^(\d{1,4})([smhd])$/.exec(text) ?? [];
  const time = count ? Date.now() - Number(count) * (UNIT_MS[unit] ?? NaN) : timeWithZone(text);
  if (time <= Date.now()) return new Date(time).toISOString();
  throw new InvalidArgumentError(
    "Give an age such as 90m, 2h or 3d, or a past time with its zone, such as 2025-01-31T09:00:00Z.",
  );
}

/** NaN for anything else, such as 30 February, which `Date.parse` takes for a day in March. */
function timeWithZone(text: string): number {
  const [, date = "", day] = /^(\d{4}-\d\d-(\d\d))T[\d:.]+(Z|[+-]\d\d:\d\d)$/.exec(text) ?? [];
  return new Date(date).getUTCDate() === Number(day) ? Date.parse(text) : NaN;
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
