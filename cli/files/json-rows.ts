// JSON records that are each one message or one exchange: a bare list of messages, or the rows of a table.

import { z } from "zod";
import { isRecord, parseObject } from "../../client/json.js";
import { BadRecord, type Message } from "./conversation.js";
import { type Fields, id, parse, valueNamed } from "./fields.js";
import { isWholeRecord } from "./json-formats.js";
import type { JsonRecord } from "./json-records.js";
import { fromLangChain } from "./langchain-format.js";
import { content, messagesOf } from "./messages.js";
import { EXCHANGE_NAMES, MESSAGE_NAMES } from "./names.js";
import { exchangeOf, type RowFields, type SessionRow, timestamp } from "./rows.js";

export interface RowOptions {
  readonly ignoreTimestamps?: boolean;
}

const session = z.object({
  sessionId: id.nullish(),
  customerId: id.nullish(),
  timestamp: z.preprocess(
    (time) => (typeof time === "number" ? String(time) : (time ?? undefined)),
    timestamp,
  ),
});

const exchange = z.object({ question: content.nullish(), answer: content.nullish() });

interface Reader {
  readonly names: typeof MESSAGE_NAMES | typeof EXCHANGE_NAMES;
  messages(): Message[];
}

function asMessage(message: Fields, path?: PropertyKey[]): Reader {
  return { names: MESSAGE_NAMES, messages: () => messagesOf(message, path) };
}

/** How to read a record, if it is a row. */
function readerOf(fields: Fields): Reader | undefined {
  if (isWholeRecord(fields)) return undefined;
  if (fromLangChain(fields) || valueNamed(MESSAGE_NAMES.role, fields) !== undefined) return asMessage(fields);

  const question = valueNamed(EXCHANGE_NAMES.question, fields);
  const answer = valueNamed(EXCHANGE_NAMES.answer, fields);
  // LangChain's SQL histories keep a whole message in one column.
  const stored = typeof fields.message === "string" ? parseObject(fields.message) : fields.message;
  if (answer === undefined && isRecord(stored)) return asMessage(stored, ["message"]);
  if (question === undefined || answer === undefined) {
    const lacksOnlyRole = valueNamed(MESSAGE_NAMES.content, fields) !== undefined;
    return lacksOnlyRole ? asMessage(fields) : undefined;
  }
  return {
    names: EXCHANGE_NAMES,
    messages() {
      const texts = parse(exchange, { question, answer });
      return exchangeOf(texts.question, texts.answer);
    },
  };
}

function fieldsOf(fields: Fields, reader: Reader, options: RowOptions): RowFields {
  const sessionId = valueNamed(MESSAGE_NAMES.sessionId, fields);
  // A bare list is in order already, as a record's `messages` are.
  const isTimed = sessionId !== undefined && !options.ignoreTimestamps;
  const named = {
    sessionId,
    customerId: valueNamed(reader.names.customerId, fields),
    timestamp: isTimed ? valueNamed(MESSAGE_NAMES.timestamp, fields) : undefined,
  };
  return { ...parse(session, named), messages: reader.messages() };
}

/**
 * Turns each record that is a message or an exchange into a row, and passes on the others. Rows
 * that name no session make one conversation for each array. An unreadable record after a row
 * spoils that row's session, which may be missing it.
 */
export async function* withRows(
  records: AsyncIterable<JsonRecord>,
  options: RowOptions,
): AsyncGenerator<SessionRow | JsonRecord> {
  let key: string | undefined;
  for await (const record of records) {
    const { line, list } = record;
    const fields = "value" in record && isRecord(record.value) ? record.value : undefined;
    const reader = fields && readerOf(fields);
    if (fields && reader) {
      const sessionId = valueNamed(MESSAGE_NAMES.sessionId, fields);
      const isNamed = typeof sessionId === "string" || typeof sessionId === "number";
      key = isNamed ? `session ${sessionId}` : `list ${list}`;
      yield { line, key, read: () => fieldsOf(fields, reader, options) };
    } else if (key === undefined || ("value" in record && isWholeRecord(record.value))) {
      key = undefined;
      yield record;
    } else {
      const problem = "problem" in record ? record.problem : "role is missing.";
      const read = (): never => {
        throw new BadRecord(problem);
      };
      yield { line, key, read };
    }
  }
}
