// Turns a file into text, and refuses one that is not text in the encoding given.

import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";

/** In characters, for a line, a JSON record or a CSV row. */
export const MAX_RECORD_LENGTH = 16_000_000;
export const TOO_LONG = `The record is over the limit of ${MAX_RECORD_LENGTH.toLocaleString("en")} characters.`;

export const ENCODING_ADVICE =
  "Name the encoding of a file without a byte-order mark, as in --encoding shift_jis, windows-1252 or " +
  "utf-16le. Save UTF-32 as UTF-8 and an Excel workbook as CSV, and unpack zip or gzip.";

/** Each call reads the file from its start. */
export type Text = () => AsyncGenerator<string>;

async function* decode(path: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes as Buffer, { stream: true });
    yield decoder.decode();
  } catch (error) {
    throw error instanceof TypeError
      ? new Error(`${path} is not ${encoding} text. ${ENCODING_ADVICE}`)
      : error;
  }
}

/** Checks the whole file first, so that a wrong encoding is found before anything is imported. */
export async function openText(path: string, encoding = "utf-8"): Promise<Text> {
  const stats = await stat(path).catch((error: unknown) => {
    throw (error as NodeJS.ErrnoException).code === "ENOENT" ? new Error(`${path} does not exist.`) : error;
  });
  if (stats.isDirectory()) throw new Error(`${path} is a directory. Import its files one at a time.`);
  if (!stats.isFile()) throw new Error(`${path} is a pipe or a device. Save it to a file first.`);
  if (!normalizeEncoding(encoding)) {
    throw new Error(`The encoding "${encoding}" is unknown. Give a name such as shift_jis or windows-1252.`);
  }

  const marked = getBOMEncoding(await buffer(createReadStream(path, { end: 2 })));
  const text: Text = () => decode(path, marked ?? encoding);
  let blank = true;
  for await (const chunk of text()) blank &&= chunk.trim() === "";
  if (blank) throw new Error(`${path} is empty.`);
  return text;
}
