import { once } from "node:events";
import { HIDDEN_CHARACTER } from "../model/hidden-characters.js";

/** What can move a cursor, start an escape sequence or reorder a line. Emoji joiners are left alone. */
const UNSAFE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu;

const HIDDEN = new RegExp(HIDDEN_CHARACTER, "gu");

const escaped = (text: string): string =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** One line of text with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

/** An id as it is or, if it could be taken for another, as a JSON string: `kenji` but `"kenji "`. */
export function shownId(id: string): string {
  const json = JSON.stringify(id).replace(HIDDEN, (char) => (char === " " ? char : escaped(char)));
  return json === `"${id}"` && !id.includes(" ") ? id : json;
}

/** The escapes are JSON's own, so the line parses to the very same value. */
export function jsonLine(value: unknown): string {
  return printable(JSON.stringify(value));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Waits for a slow reader, so that output does not pile up in memory. */
export async function print(text: string | string[]): Promise<void> {
  const lines = typeof text === "string" ? [text] : text;
  if (!process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(""))) {
    await once(process.stdout, "drain");
  }
}

const CLEAR_LINE = "\r\u001b[K";

export function warn(line: string): void {
  showProgress("");
  process.stderr.write(`${printable(line)}\n`);
}

/** Replaces the last progress line. Shows nothing unless standard error is a terminal. */
export function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${printable(line)}`);
}

/** A reader that has seen enough, as `head` does, ends the command quietly. */
export function survivePipes(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") process.exit();
    warn(`error: Cannot write the output (${error.code}).`);
    process.exit(1);
  });
  // An import goes on when nobody reads its warnings. Its exit code still reports the problems.
  process.stderr.on("error", () => undefined);
}
