import { Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import type { CsvLayout } from "./csv-header.js";
import { MAX_RECORD_LENGTH, TOO_LONG, type Text } from "./text.js";

export interface Row {
  readonly line: number;
  readonly cells: string[];
}

const OPEN_QUOTE = "A quote is opened and not closed, so the rows after it cannot be told apart.";

async function* after(offset: number, text: Text): AsyncGenerator<string> {
  let left = offset;
  for await (const chunk of text()) {
    if (chunk.length > left) yield chunk.slice(left);
    left = Math.max(0, left - chunk.length);
  }
}

/** The rows below the header, without the empty ones. */
export async function* csvRows(text: Text, layout: CsvLayout): AsyncGenerator<Row> {
  // Counted here, because the parser counts a quoted CRLF as two lines.
  let nextLine = layout.headerLine + 1;
  const refusal = (cause: string): Error => new Error(`line ${nextLine}: ${cause} Nothing was imported.`);

  const toRow = ({ record: cells, raw }: { record: string[]; raw: string }): Row | null => {
    // relax_quotes lets 5" figure through, but would also let a stray quote swallow the next rows.
    if (!raw.includes('"""') && cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell))) {
      throw refusal(OPEN_QUOTE);
    }
    const line = nextLine;
    nextLine += cells.join(" ").split(/\r\n?|\n/).length;
    return cells.every((cell) => cell.trim() === "") ? null : { line, cells };
  };
  const parser = parse({
    delimiter: layout.delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    ltrim: layout.padded,
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: MAX_RECORD_LENGTH,
    raw: true,
    // The library's types do not follow what `raw` does to this callback.
    on_record: toRow as never,
  });

  try {
    yield* Readable.from(after(layout.offset, text)).compose(parser) as AsyncIterable<Row>;
  } catch (error) {
    // The parser's own messages quote the text.
    if (error instanceof CsvError)
      throw refusal(error.code === "CSV_MAX_RECORD_SIZE" ? TOO_LONG : OPEN_QUOTE);
    throw error;
  }
}
