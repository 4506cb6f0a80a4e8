import { createHash } from "node:crypto";
import { BadRecord, orProblem, type Conversation, type Entry } from "./conversation.js";
import { csvEntries } from "./csv-format.js";
import { findCsvLayout, missingColumns } from "./csv-header.js";
import { ExportReader, isExportLine } from "./export-format.js";
import { CHATGPT_EXPORT, fromRecord, isChatGptRecord, isWholeRecord } from "./json-formats.js";
import { jsonLines, jsonValues, type JsonRecord } from "./json-records.js";
import { type RowOptions, withRows } from "./json-rows.js";
import { fromLangChainFile } from "./langchain-format.js";
import { checkLimits } from "./limits.js";
import { type SessionRow, Sessions } from "./rows.js";
import { ENCODING_ADVICE, openText, type Text } from "./text.js";

export interface ReadOptions extends RowOptions {
  readonly encoding?: string;
}

const HEAD_LENGTH = 60_000;

async function headOf(text: Text): Promise<string> {
  let head = "";
  for await (const chunk of text()) {
    head += chunk;
    if (head.length >= HEAD_LENGTH) break;
  }
  return head;
}

async function* rowsIn(records: AsyncIterable<SessionRow | JsonRecord>): AsyncGenerator<SessionRow> {
  for await (const record of records) if ("key" in record) yield record;
}

function entriesIn(line: number, value: unknown): Entry[] {
  const records = (isWholeRecord(value) ? undefined : fromLangChainFile(value)) ?? [value];
  return records.map((record) => orProblem(line, () => ({ line, conversation: fromRecord(record) })));
}

async function* jsonEntries(
  records: () => AsyncIterable<JsonRecord>,
  options: ReadOptions,
): AsyncGenerator<Entry> {
  const exported = new ExportReader();
  let sessions: Sessions | undefined;
  let line = 1;
  let isFirst = true;
  for await (const record of withRows(records(), options)) {
    line = record.line;
    // Fails the whole file once, instead of reporting each of its thousands of records.
    if (isFirst && "value" in record && isChatGptRecord(record.value)) throw new Error(CHATGPT_EXPORT);
    isFirst &&= "problem" in record;
    if ("key" in record) {
      sessions ??= await Sessions.of(rowsIn(withRows(records(), options)));
      yield* sessions.add(record);
    } else if ("problem" in record) yield { line, problem: record.problem };
    else if (isExportLine(record.value)) yield* exported.read(line, record.value);
    else yield* entriesIn(line, record.value);
  }
  yield* exported.finish(line);
}

/** An object that is still open at the end of its first line, with no other starting on the next. */
function isPrettyObject(head: string): boolean {
  const [first = "", second = "{"] = head.trim().split(/[\r\n]+/, 2);
  return first.startsWith("{") && !first.trimEnd().endsWith("}") && !second.startsWith("{");
}

/** Goes by the content, since a file's name often lies. */
async function entriesOf(path: string, options: ReadOptions): Promise<AsyncIterable<Entry>> {
  const text = await openText(path, options.encoding);
  const head = await headOf(text);
  const asValues = (): AsyncIterable<Entry> => jsonEntries(() => jsonValues(text), options);
  const asLines = (): AsyncIterable<Entry> => jsonEntries(() => jsonLines(text), options);
  // A NUL is valid in every encoding, but no header or JSON holds one.
  if (/^.*\0/.test(head)) throw new Error(`${path} is not text in this encoding. ${ENCODING_ADVICE}`);
  if (/^\s*\[\s*([{[\]]|$)/.test(head) || isPrettyObject(head)) return asValues();
  if (/^\s*\{/.test(head)) return asLines();

  const layout = findCsvLayout(head);
  if (layout) {
    const columns = options.ignoreTimestamps ? { ...layout.columns, timestamp: -1 } : layout.columns;
    return csvEntries(text, { ...layout, columns });
  }
  // JSON below a line that is not JSON: that line is reported, and the rest is read.
  if (/^\s*\[|\n\[/.test(head)) return asValues();
  if (/^\{/m.test(head)) return asLines();
  throw new Error(
    `${path} is not JSON, and as CSV its header lacks ${missingColumns(head).join(", ")}. Name the columns ` +
      "session_id, role and content for a row a message, or session_id, user_input and ai_response for a row an exchange.",
  );
}

/** A session's turns can add up to more than one string holds, so they are hashed one at a time. */
function digestOf({ customerId, turns }: Conversation): string {
  const hash = createHash("sha256").update(customerId ?? "");
  for (const turn of turns) hash.update(JSON.stringify(turn));
  return hash.digest("base64");
}

/**
 * Streams a file's problems and its conversations, each checked whole and given once.
 * Throws if the file cannot be read at all.
 */
export async function* readEntries(path: string, options: ReadOptions = {}): AsyncGenerator<Entry> {
  const seen = new Map<string, { line: number; digest: string }>();
  const unlessRepeated = (line: number, conversation: Conversation): Entry | undefined => {
    checkLimits(conversation);
    const digest = digestOf(conversation);
    const first = seen.get(conversation.sessionId);
    if (first?.digest === digest) return undefined;
    if (first)
      throw new BadRecord(`Line ${first.line} has the same id, with other messages or another customer.`);
    seen.set(conversation.sessionId, { line, digest });
    return { line, conversation };
  };

  for await (const entry of await entriesOf(path, options)) {
    const checked =
      "problem" in entry
        ? entry
        : orProblem(entry.line, () => unlessRepeated(entry.line, entry.conversation));
    if (checked) yield checked;
  }
}
