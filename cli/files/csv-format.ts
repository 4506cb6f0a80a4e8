// CSV with a row per message. The rows of different sessions may be interleaved.

import {
  BadRecord,
  numbered,
  orProblem,
  type Conversation,
  type Entry,
  type Message,
} from "./conversation.js";
import { fieldsOf, type Fields } from "./csv-fields.js";
import type { CsvLayout } from "./csv-header.js";
import { csvRows, type Row } from "./csv-rows.js";
import type { Text } from "./text.js";

/** Collects one session's rows. */
class Draft {
  readonly #messages: Message[] = [];
  #customerId: string | undefined;
  isSpoiled = false;

  constructor(
    readonly sessionId: string,
    readonly line: number,
  ) {}

  add(row: Fields): void {
    if (row.customerId && row.customerId !== (this.#customerId ??= row.customerId)) {
      throw new BadRecord("The session's rows name two different customers.");
    }
    const first = this.#messages[0];
    if (first && !first.createdAt !== !row.timestamp) {
      throw new BadRecord("Only some of the session's rows have a timestamp. Try --ignore-timestamps.");
    }
    this.#messages.push({
      role: row.role,
      content: row.toolCalls?.length && row.content === "" ? null : row.content,
      toolCalls: row.toolCalls,
      toolCallId: row.toolCallId || undefined,
      author: row.author || undefined,
      createdAt: row.timestamp,
    });
  }

  finish(): Conversation {
    const timeOf = (message: Message): number => (message.createdAt ? Date.parse(message.createdAt) : 0);
    const turns = numbered(this.#messages.toSorted((a, b) => timeOf(a) - timeOf(b)));
    return { sessionId: this.sessionId, customerId: this.#customerId, turns };
  }
}

/** A row with no id is refused, and counts against the session above it, which would have a hole. */
async function* rowsBySession(text: Text, layout: CsvLayout): AsyncGenerator<[string, Row]> {
  let sessionId = "";
  for await (const row of csvRows(text, layout)) {
    sessionId = row.cells[layout.columns.sessionId]?.trim() || sessionId;
    yield [sessionId, row];
  }
}

/** Reads the file twice: knowing where each session ends, it holds only those that are under way. */
export async function* csvEntries(text: Text, layout: CsvLayout): AsyncGenerator<Entry> {
  const lastLines = new Map<string, number>();
  for await (const [sessionId, row] of rowsBySession(text, layout)) lastLines.set(sessionId, row.line);

  const drafts = new Map<string, Draft>();
  for await (const [sessionId, row] of rowsBySession(text, layout)) {
    const draft = drafts.get(sessionId) ?? new Draft(sessionId, row.line);
    drafts.set(sessionId, draft);

    const problem = orProblem(row.line, () => draft.add(fieldsOf(row, layout)));
    if (problem) {
      // Without the row, later ones would take its position, and a corrected file would conflict.
      draft.isSpoiled = true;
      yield sessionId ? { ...problem, problem: `${problem.problem} Its session is left out.` } : problem;
    }
    if (lastLines.get(sessionId) !== row.line) continue;
    drafts.delete(sessionId);
    if (!draft.isSpoiled) yield { line: draft.line, conversation: draft.finish() };
  }
}
