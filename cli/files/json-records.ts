// Cuts JSON text into records and leaves the parsing to JSON.parse, so that one bad record spoils no other.
// A streaming JSON parser would stop at the first mistake, and lose every record after it.

import type { Problem } from "./conversation.js";
import { MAX_RECORD_LENGTH, TOO_LONG, type Text } from "./text.js";

export type JsonRecord = (Problem | { readonly line: number; readonly value: unknown }) & {
  /**
   * Which of the file's outermost arrays holds the record. A file may have one array on each line.
   */
  readonly list: number;
};

/** Stops growing at the limit, so that a huge record costs no memory. */
class Pending {
  #text = "";

  constructor(
    readonly line: number,
    readonly list = 0,
  ) {}

  add(text: string): void {
    if (this.#text.length <= MAX_RECORD_LENGTH) this.#text += text;
  }

  *finish(): Generator<JsonRecord> {
    if (this.#text.length > MAX_RECORD_LENGTH) yield { ...this.#place(), problem: TOO_LONG };
    else if (this.#text.trim() !== "") yield this.#parse();
  }

  #place(): { line: number; list: number } {
    return { line: this.line, list: this.list };
  }

  #parse(): JsonRecord {
    try {
      // Trimming also drops the byte-order mark of a file that was appended to another.
      // Lines that were copied out of an array still end with a comma.
      return { ...this.#place(), value: JSON.parse(this.#text.trim().replace(/,$/, "")) };
    } catch {
      // The parser's own message quotes the text.
      return { ...this.#place(), problem: "The record is not valid JSON." };
    }
  }
}

export async function* jsonLines(text: Text): AsyncGenerator<JsonRecord> {
  let record = new Pending(1);
  let endedInReturn = false;
  for await (const chunk of text()) {
    const fresh = endedInReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    endedInReturn = chunk.endsWith("\r");
    for (const [index, piece] of fresh.split(/\r\n?|\n/).entries()) {
      if (index > 0) {
        yield* record.finish();
        record = new Pending(record.line + 1);
      }
      record.add(piece);
    }
  }
  yield* record.finish();
}

/** Follows strings and brackets just far enough to tell where a value ends. */
class Nesting {
  #depth = 0;
  #escaped = false;
  inString = false;

  get isOpen(): boolean {
    return this.inString || this.#depth > 0;
  }

  read(char: string): void {
    if (this.#escaped) this.#escaped = false;
    else if (char === '"') this.inString = !this.inString;
    else if (this.inString) this.#escaped = char === "\\";
    else if (char === "{" || char === "[") this.#depth += 1;
    else if (char === "}" || char === "]") this.#depth = Math.max(0, this.#depth - 1);
  }
}

/** The elements of an array, or objects one after another, however they are laid out. */
export async function* jsonValues(text: Text): AsyncGenerator<JsonRecord> {
  const nesting = new Nesting();
  let record: Pending | undefined;
  let inArray = false;
  let line = 1;
  let list = 0;

  for await (const chunk of text()) {
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const char = chunk.charAt(at);
      if (char === "\n" && nesting.inString) {
        yield {
          line,
          list,
          problem: "A string is not closed on its line, so nothing after it could be read.",
        };
        return;
      }
      if (!nesting.isOpen) {
        const isBracket = char === (inArray ? "]" : "[");
        const isGap = isBracket || /[\s,]/.test(char);
        if (record && (isGap || char === "{")) {
          record.add(chunk.slice(from, at));
          yield* record.finish();
          record = undefined;
        }
        if (isBracket) inArray = !inArray;
        if (isBracket && inArray) list += 1;
        if (!isGap && !record) [record, from] = [new Pending(line, list), at];
      }
      if (record) nesting.read(char);
      if (char === "\n") line += 1;
    }
    record?.add(chunk.slice(from));
  }

  if (record && !nesting.isOpen) yield* record.finish();
  if (inArray || nesting.isOpen) {
    yield {
      line: record?.line ?? line,
      list,
      problem: "The file ends with a bracket open. Is it cut short?",
    };
  }
}
