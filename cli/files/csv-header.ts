import { parse } from "csv-parse/sync";
import { normalName } from "./fields.js";

/** The names of each column, the preferred first. */
const NAMES = {
  sessionId: ["sessionid", "conversationid", "chatid", "threadid", "session", "conversation", "id"],
  role: ["role", "speaker", "sender"],
  content: ["content", "text", "message"],
  customerId: ["customerid", "customer"],
  author: ["author", "name"],
  timestamp: ["timestamp", "createdat"],
  toolCalls: ["toolcalls"],
  toolCallId: ["toolcallid"],
};

export type Column = keyof typeof NAMES;

export interface CsvLayout {
  readonly delimiter: string;
  /** Where each column is, or -1. */
  readonly columns: Record<Column, number>;
  readonly width: number;
  /** The file puts a space after each delimiter. */
  readonly padded: boolean;
  readonly headerLine: number;
  /** Characters before the first row. */
  readonly offset: number;
}

const REQUIRED: Column[] = ["sessionId", "role", "content"];

const MAX_TITLE_LINES = 50;

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parse(line, { delimiter, trim: true })[0] ?? [];
  } catch {
    // A title need not be CSV.
    return [];
  }
}

interface Candidate extends Omit<CsvLayout, "columns" | "width"> {
  readonly names: string[];
}

/** Each way to read one of the first lines as the header. */
function* candidates(head: string): Generator<Candidate> {
  const declared = /^"?sep=([^"\r\n])/i.exec(head)?.[1];
  let offset = 0;
  for (const [index, line] of head.split(/(?<=\n|\r(?!\n))/, MAX_TITLE_LINES).entries()) {
    offset += line.length;
    for (const delimiter of declared ? [declared] : [",", ";", "\t", "|"]) {
      const [, ...later] = line.split(delimiter);
      const padded = later.every((cell) => cell.startsWith(" "));
      yield {
        names: cellsOf(line, delimiter).map(normalName),
        delimiter,
        padded,
        headerLine: index + 1,
        offset,
      };
    }
  }
}

function positionOf(column: Column, names: string[]): number {
  return NAMES[column].map((name) => names.indexOf(name)).find((index) => index >= 0) ?? -1;
}

function missingFrom({ names }: Candidate): Column[] {
  return REQUIRED.filter((column) => positionOf(column, names) < 0);
}

/** Finds the header in the start of a file, below any title or Excel `sep=` line. */
export function findCsvLayout(head: string): CsvLayout | undefined {
  const header = [...candidates(head)].find((candidate) => missingFrom(candidate).length === 0);
  if (!header) return undefined;

  const { names, ...layout } = header;
  const found = (Object.keys(NAMES) as Column[]).map(
    (column) => [column, positionOf(column, names)] as const,
  );
  for (const [column, index] of found) {
    if (index >= 0 && names.includes(names[index] ?? "", index + 1)) {
      throw new Error(`The CSV header has two ${column} columns. Rename or remove one.`);
    }
  }
  return { ...layout, columns: Object.fromEntries(found) as Record<Column, number>, width: names.length };
}

/** What the line that is most like a header lacks. */
export function missingColumns(head: string): Column[] {
  return [...candidates(head)].map(missingFrom).sort((a, b) => a.length - b.length)[0] ?? REQUIRED;
}
