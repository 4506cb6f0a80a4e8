import { z } from "zod";
import { toolCalls } from "./chat-format.js";
import { BadRecord } from "./conversation.js";
import type { Column, CsvLayout } from "./csv-header.js";
import type { Row } from "./csv-rows.js";
import { parse, refuse, role } from "./fields.js";

const optional = z.string().trim().optional();

const id = optional.refine(
  (text) => !/^\d([.,]\d+)?E\+\d+$/i.test(text ?? ""),
  "was rounded by a spreadsheet, as in 1.2E+11. Format the column as text, and fill it again",
);

const isoTime = z.iso.datetime({ offset: true });

const timestamp = optional.transform((text, context) => {
  if (!text) return undefined;
  if (/^\d{10}(\.\d+|\d{3})?$/.test(text)) {
    return new Date(Number(text) * (/^\d{13}$/.test(text) ? 1 : 1000)).toISOString();
  }
  const iso = text
    .replace(/ ?UTC$/, "Z")
    .replace(" ", "T")
    .replace(/(T\d\d:\d\d)(?!:)/, "$1:00")
    .replace(
      / ?([+-]\d\d):?(\d\d)?$/,
      (_zone, hours: string, minutes?: string) => `${hours}:${minutes ?? "00"}`,
    );
  if (isoTime.safeParse(iso).success) return new Date(iso).toISOString();
  return refuse(
    context,
    "is ambiguous or not a time. Write it with a zone, as 2025-01-31T09:30:00+09:00, or pass --ignore-timestamps",
  );
});

const json = optional.transform((text, context): unknown => {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return refuse(context, "is not valid JSON");
  }
});

const fields = z.object({
  sessionId: id.refine(Boolean, "is empty. Every row needs one"),
  customerId: id,
  role,
  content: z.string(),
  author: optional,
  timestamp,
  toolCalls: json.pipe(toolCalls.optional()),
  toolCallId: id,
});

export type Fields = z.output<typeof fields>;

export function fieldsOf({ cells }: Row, layout: CsvLayout): Fields {
  if (cells.slice(layout.width).some((cell) => cell.trim() !== "")) {
    throw new BadRecord("The row has more cells than the header. Put quotes round text with a delimiter.");
  }
  const columns = Object.keys(layout.columns) as Column[];
  return parse(fields, Object.fromEntries(columns.map((name) => [name, cells[layout.columns[name]]])));
}
