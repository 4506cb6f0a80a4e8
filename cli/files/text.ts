// Turns a file into text, and refuses one that is not text in the encoding given.

import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

/** In characters, for a line, a JSON record or a CSV row. */
export const MAX_RECORD_LENGTH = 16_000_000;
export const TOO_LONG = `The record is over the limit of ${MAX_RECORD_LENGTH.toLocaleString("en")} characters.`;

/** Each call reads the file from its start. */
export type Text = () => AsyncGenerator<string>;

const NOT_TEXT: Record<string, string> = {
  "504b0304": "an Excel workbook or a zip archive. Save it as CSV, or unpack it",
  d0cf11e0: "an Excel or Office file. Save it as CSV",
  "1f8b": "compressed with gzip. Unpack it first",
  fffe0000: "UTF-32. Save it as UTF-8",
  "0000feff": "UTF-32. Save it as UTF-8",
};
const BYTE_ORDER_MARKS: Record<string, string> = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

/** Checks the whole file first, so that a wrong encoding is found before anything is imported. */
export async function openText(path: string, encoding = "utf-8"): Promise<Text> {
  const stats = await stat(path).catch((error: unknown) => {
    throw (error as NodeJS.ErrnoException).code === "ENOENT" ? new Error(`${path} does not exist.`) : error;
  });
  if (stats.isDirectory()) throw new Error(`${path} is a directory. Import its files one at a time.`);
  if (!stats.isFile()) throw new Error(`${path} is a pipe or a device. Save it to a file first.`);

  const start = (await buffer(createReadStream(path, { end: 3 }))).toString("hex");
  const match = (table: Record<string, string>): string | undefined =>
    Object.entries(table).find(([signature]) => start.startsWith(signature))?.[1];
  const kind = match(NOT_TEXT);
  if (kind) throw new Error(`${path} is ${kind}.`);

  const text: Text = () => decode(path, match(BYTE_ORDER_MARKS) ?? encoding);
  let blank = true;
  for await (const chunk of text()) blank &&= chunk.trim() === "";
  if (blank) throw new Error(`${path} is empty.`);
  return text;
}

async function* decode(path: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  const decoded = (bytes?: Buffer): string => {
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new Error(
        `${path}: line ${line} is not valid ${encoding}. If the file is text, name its encoding, ` +
          "as in --encoding shift_jis or --encoding windows-1252.",
      );
    }
    if (line === 1 && text.includes("\0")) {
      throw new Error(`${path} is binary, or UTF-16 without a byte-order mark (try --encoding utf-16le).`);
    }
    if (text.includes("\n")) line += 1;
    return text;
  };

  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    let text = "";
    // Line by line, so that an error can say where.
    for (let from = 0; from < chunk.length;) {
      const to = chunk.indexOf("\n", from) + 1 || chunk.length;
      text += decoded(chunk.subarray(from, to));
      from = to;
    }
    yield text;
  }
  yield decoded();
}
