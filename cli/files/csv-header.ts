import { parse } from "csv-parse/sync";
import { normalName } from "./fields.js";
import { EXCHANGE_NAMES, MESSAGE_NAMES, positionOf } from "./names.js";

/** What a row may be, in the order in which they are tried. `stored` has a whole message as JSON in one cell. */
const SHAPES = {
  message: { names: MESSAGE_NAMES, required: ["sessionId", "role", "content"] },
  exchange: { names: EXCHANGE_NAMES, required: ["sessionId", "question", "answer"] },
  stored: {
    names: {
      sessionId: MESSAGE_NAMES.sessionId,
      message: ["message"],
      customerId: MESSAGE_NAMES.customerId,
      timestamp: MESSAGE_NAMES.timestamp,
    },
    required: ["sessionId", "message"],
  },
};

export type Shape = keyof typeof SHAPES;

export interface CsvLayout {
  readonly delimiter: string;
  readonly shape: Shape;
  /** Where each of the shape's columns is, or -1. */
  readonly columns: Record<string, number>;
  readonly width: number;
  /** The file puts a space after each delimiter. */
  readonly padded: boolean;
  readonly headerLine: number;
  /** Characters before the first row. */
  readonly offset: number;
}

const MAX_TITLE_LINES = 50;

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parse(line, { delimiter, trim: true })[0] ?? [];
  } catch {
    // A title need not be CSV.
    return [];
  }
}

interface Candidate extends Omit<CsvLayout, "shape" | "columns" | "width"> {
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

function columnsOf(shape: Shape, { names }: Candidate): Record<string, number> {
  const found = Object.entries(SHAPES[shape].names).map(([column, wanted]) => {
    // In a CSV with no other column for the session, `id` means the session's id. In JSON it means
    // the message's.
    return [column, positionOf(column === "sessionId" ? [...wanted, "id"] : wanted, names)] as const;
  });
  return Object.fromEntries(found);
}

function missingFrom(shape: Shape, candidate: Candidate): string[] {
  const columns = columnsOf(shape, candidate);
  return SHAPES[shape].required.filter((column) => columns[column] === -1);
}

function layoutOf(shape: Shape, header: Candidate): CsvLayout {
  const { names, ...layout } = header;
  const columns = columnsOf(shape, header);
  for (const [column, index] of Object.entries(columns)) {
    if (index >= 0 && names.includes(names[index] ?? "", index + 1)) {
      throw new Error(`The CSV header has two ${column} columns. Rename or remove one.`);
    }
  }
  return { ...layout, shape, columns, width: names.length };
}

/** Finds the header in the start of a file, below any title or Excel `sep=` line. */
export function findCsvLayout(head: string): CsvLayout | undefined {
  const lines = [...candidates(head)];
  for (const shape of Object.keys(SHAPES) as Shape[]) {
    const header = lines.find((candidate) => missingFrom(shape, candidate).length === 0);
    // A `message` column of plain text is not the `stored` shape: it is a table of messages that
    // lacks its role column.
    if (header && (shape !== "stored" || /\{\s*"/.test(head.slice(header.offset))))
      return layoutOf(shape, header);
  }
  return undefined;
}

/** What the line that is most like a header lacks. */
export function missingColumns(head: string): string[] {
  const lacks = [...candidates(head)].flatMap((line) => [
    missingFrom("message", line),
    missingFrom("exchange", line),
  ]);
  return lacks.sort((a, b) => a.length - b.length)[0] ?? SHAPES.message.required;
}
