// The JSON Lines that the command line and the console export. docs/cli.md describes them.

import type { FileRefInput, SessionExport, Turn } from "./api.js";
import { MAX_FILE_BYTES } from "./attachments.js";
import { JSON_FIELDS } from "./operations.js";
import { fromJson } from "./values.js";

export const EXPORT_FORMAT = "manga-memory-export";
/** Version 1 had no files, and is still read. */
export const EXPORT_VERSION = 2;

/**
 * A file is split over at most this many lines. Each line is valid base64 alone, and short enough
 * for an import to read.
 */
const PARTS = [0, 1, 2, 3, 4, 5, 6, 7];
const BASE64_PER_LINE = Math.ceil(MAX_FILE_BYTES / 3 / PARTS.length) * 4;

/** An item of an export page, with its AWSJSON fields as values, not as JSON text. */
export interface ExportItem {
  readonly session: { readonly sessionId: string };
  readonly turns: readonly Turn[];
}

export interface SessionLine extends ExportItem {
  readonly format: string;
  readonly version: number;
  /** Counts the lines of one session from 0. */
  readonly part: number;
  /** The next line holds more of this session. */
  readonly continued: boolean;
}

export function sessionLine(item: ExportItem, previous?: SessionLine, next?: ExportItem): SessionLine {
  const sessionId = item.session.sessionId;
  return {
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    part: previous?.continued ? previous.part + 1 : 0,
    continued: next?.session.sessionId === sessionId,
    ...item,
  };
}

/**
 * The lines that hold a file's bytes. An export has them once for each session, before the first
 * line that names the file.
 */
export function fileLines(id: string, base64: string): object[] {
  return PARTS.filter((part) => part * BASE64_PER_LINE < base64.length).map((part) => ({
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    file: { id, part, base64: base64.slice(part * BASE64_PER_LINE, (part + 1) * BASE64_PER_LINE) },
  }));
}

/** The files whose bytes the export must fetch for a turn. */
export function filesOf(turn: Turn): FileRefInput[] {
  return [...(turn.attachments ?? [])]
    .filter((file) => !file.notKept)
    .map((file) => ({ responseId: turn.responseId, id: file.id }));
}

/** Marks as MISSING each file that is not among `exported`. */
export function withFilesExported(turn: Turn, exported: readonly string[]): Turn {
  if (!turn.attachments) return turn;
  const attachments = [...turn.attachments].map((file) =>
    file.notKept || exported.indexOf(file.id) >= 0 ? file : { ...file, notKept: "MISSING" as const },
  );
  return { ...turn, attachments };
}

/** The last line of an export, by which an import can tell that the file was not cut short. */
export function endLine(lines: number): object {
  return { format: EXPORT_FORMAT, version: EXPORT_VERSION, end: { lines } };
}

function withValues<Source extends object>(source: Source): Source {
  const copy = { ...source } as Record<string, unknown>;
  for (const entry of Object.entries(source)) {
    if (JSON_FIELDS.indexOf(entry[0]) >= 0) copy[entry[0]] = fromJson(entry[1] as string | undefined);
  }
  return copy as Source;
}

/**
 * An export's lines, from the items of every page as the API sends them. `base64ById` has the bytes of
 * the files that `filesOf` lists.
 */
export function exportLines(
  items: SessionExport[],
  base64ById: Readonly<Record<string, string>> = {},
): string[] {
  const lines: object[] = [];
  let previous: SessionLine | undefined;
  let written: string[] = [];
  items.forEach((item, index) => {
    if (!previous?.continued) written = [];
    for (const turn of item.turns) {
      for (const file of filesOf(turn)) {
        const base64 = base64ById[file.id];
        if (base64 && written.indexOf(file.id) < 0) {
          written.push(file.id);
          for (const line of fileLines(file.id, base64)) lines.push(line);
        }
      }
    }
    const turns = [...item.turns].map((turn) => withFilesExported(withValues(turn), written));
    const replacedAnswers = [...item.replacedAnswers].map((turn) => withValues(turn));
    const parsed = { ...item, session: withValues(item.session), turns, replacedAnswers };
    previous = sessionLine(parsed, previous, items[index + 1]);
    lines.push(previous);
  });
  return [...lines, endLine(lines.length)].map((line) => `${JSON.stringify(line)}\n`);
}

/** A whole export without files. */
export function exportFile(items: SessionExport[]): string {
  return exportLines(items).join("");
}
