import { z } from "zod";
import { BadRecord } from "./conversation.js";
import type { CsvLayout, Shape } from "./csv-header.js";
import type { Row } from "./csv-rows.js";
import { parse, refuse, role } from "./fields.js";
import { messagesOf, toolCalls } from "./messages.js";
import { exchangeOf, type RowFields, timestamp } from "./rows.js";

const optional = z.string().trim().optional();

const id = optional.refine(
  (text) => !/^\d([.,]\d+)?E\+\d+$/i.test(text ?? ""),
  "was rounded by a spreadsheet, as in 1.2E+11. Format the column as text, and fill it again",
);

const json = optional.transform((text, context): unknown => {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return refuse(context, "is not valid JSON");
  }
});

/** Ids are taken as typed, so "kenji " is not "kenji". In a CSV, such a space is as likely to be an accident. */
const exactId = z
  .string()
  .optional()
  .refine(
    (text = "") => [text, ""].includes(text.trim()),
    "has a space at its start or end. Remove it, or import the row as JSON if it is part of the id",
  )
  .pipe(id);

const session = z.object({
  sessionId: exactId.refine(Boolean, "is empty. Every row needs one"),
  customerId: exactId,
  timestamp,
});

const message = z.object({
  role,
  content: z.string(),
  author: optional,
  toolCalls: json.pipe(toolCalls.optional()),
  toolCallId: id,
});

const READERS: Record<Shape, (cells: Record<string, string | undefined>) => RowFields["messages"]> = {
  message(cells) {
    const { content, toolCallId, author, ...fields } = parse(message, cells);
    return [
      {
        ...fields,
        content: fields.toolCalls?.length && content === "" ? null : content,
        toolCallId: toolCallId || undefined,
        author: author || undefined,
      },
    ];
  },
  exchange: ({ question, answer }) => exchangeOf(question, answer),
  stored: (cells) => messagesOf(parse(json, cells.message, ["message"]), ["message"]),
};

export function fieldsOf({ cells }: Row, layout: CsvLayout): RowFields {
  if (cells.slice(layout.width).some((cell) => cell.trim() !== "")) {
    throw new BadRecord("The row has more cells than the header. Put quotes round text with a delimiter.");
  }
  if (cells.length === 1) {
    throw new BadRecord("The row has only one cell. Remove it, or put quotes round text with a line break.");
  }
  const named = Object.fromEntries(
    Object.entries(layout.columns).map(([name, index]) => [name, cells[index]]),
  );
  return { ...parse(session, named), messages: READERS[layout.shape](named) };
}
