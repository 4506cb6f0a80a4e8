// CSV with a row for each message, or for each exchange.

import type { Entry } from "./conversation.js";
import { fieldsOf } from "./csv-fields.js";
import type { CsvLayout } from "./csv-header.js";
import { csvRows } from "./csv-rows.js";
import { type SessionRow, Sessions } from "./rows.js";
import type { Text } from "./text.js";

/**
 * A row with no session id is refused, and so is the session above it, which may be missing that
 * row. The same goes for a row of one cell, which is likely the rest of a text that lacks its
 * quotes.
 */
async function* sessionRows(text: Text, layout: CsvLayout): AsyncGenerator<SessionRow> {
  let key = "";
  for await (const row of csvRows(text, layout)) {
    if (row.cells.length > 1) key = row.cells[layout.columns.sessionId ?? -1]?.trim() || key;
    yield { line: row.line, key, read: () => fieldsOf(row, layout) };
  }
}

export async function* csvEntries(text: Text, layout: CsvLayout): AsyncGenerator<Entry> {
  const sessions = await Sessions.of(sessionRows(text, layout));
  for await (const row of sessionRows(text, layout)) yield* sessions.add(row);
}
