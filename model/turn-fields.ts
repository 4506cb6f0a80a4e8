// What a turn says, field by field. Storing, measuring, gzip, redaction, masking and import all follow
// this table, and a field added to the schema does not compile until it has a row.

import type { AppendTurnInput, AttachmentInput, ToolCall, Turn, UsageInput } from "./api.js";
import { toAttachment, toStoredAttachment } from "./attachments.js";
import type { TurnBody, TurnLabels } from "./items.js";
import { type StoredUsage, toStoredUsage, toUsage } from "./usage.js";
import { fromJson, givenOnly, isGiven, toJson } from "./values.js";

/** The part of an `AppendTurnInput` that says where and when the turn belongs. */
type Envelope =
  | "sessionId"
  | "sessionCreatedAt"
  | "customerId"
  | "asGuest"
  | "responseId"
  | "pageContext"
  | "createdAt"
  | "begunAt"
  | "stableWindow"
  | "follows"
  | "takesFloor"
  | "shown"
  | "evenIfOvertaken"
  | "evenIfHandedOff";

export type TurnFields = Omit<AppendTurnInput, Envelope>;

/** Message text: it is limited, masked, gzipped and removed by a redaction. */
interface BodyField {
  readonly kind: "text" | "calls" | "json" | "native" | "files";
  readonly attribute: keyof TurnBody;
}

/** A label: it holds nothing that anyone wrote, and outlives a redaction. */
interface LabelField {
  readonly kind: "role" | "id" | "ids" | "flag" | "usage";
  readonly attribute: keyof TurnLabels;
}

type TurnField = BodyField | LabelField;
export type FieldKind = TurnField["kind"];

/** Add body fields last: the digest of a gzipped turn depends on their order. */
export const TURN_FIELDS = {
  content: { kind: "text", attribute: "content" },
  toolCalls: { kind: "calls", attribute: "tool_calls" },
  metadata: { kind: "json", attribute: "metadata" },
  native: { kind: "native", attribute: "native" },
  attachments: { kind: "files", attribute: "attachments" },
  role: { kind: "role", attribute: "role" },
  toolCallId: { kind: "id", attribute: "tool_call_id" },
  isError: { kind: "flag", attribute: "is_error" },
  author: { kind: "id", attribute: "author" },
  opening: { kind: "id", attribute: "opening" },
  replyTo: { kind: "id", attribute: "reply_to" },
  answerId: { kind: "id", attribute: "answer_id" },
  pausedCalls: { kind: "ids", attribute: "paused_calls" },
  approval: { kind: "flag", attribute: "approval" },
  refusedFiles: { kind: "ids", attribute: "refused_files" },
  withheld: { kind: "flag", attribute: "withheld" },
  partial: { kind: "flag", attribute: "partial_reply" },
  blocked: { kind: "flag", attribute: "blocked" },
  superseded: { kind: "flag", attribute: "superseded" },
  usage: { kind: "usage", attribute: "model_usage" },
  traceId: { kind: "id", attribute: "trace_id" },
} satisfies Record<keyof TurnFields, TurnField>;

const IS_BODY: Record<FieldKind, boolean> = {
  text: true,
  calls: true,
  json: true,
  native: true,
  files: true,
  role: false,
  id: false,
  ids: false,
  flag: false,
  usage: false,
};

export type NamedField = TurnField & { readonly name: keyof TurnFields };

export function turnFields(): NamedField[] {
  return Object.entries(TURN_FIELDS).map((entry) => ({ ...entry[1], name: entry[0] as keyof TurnFields }));
}

function isJson(field: TurnField): boolean {
  return field.kind === "json" || field.kind === "native";
}

export function bodyAttributes(): string[] {
  return turnFields()
    .filter((field) => IS_BODY[field.kind])
    .map((field) => field.attribute);
}

function toAttribute(field: TurnField, value: unknown): unknown {
  if (field.kind === "usage") return toStoredUsage(value as UsageInput);
  if (field.kind !== "files") return isJson(field) ? toJson(value) : value;
  const files = [...(value as AttachmentInput[])];
  return files.length > 0 ? files.map((file) => toStoredAttachment(file)) : undefined;
}

function fromAttribute(field: TurnField, value: unknown): unknown {
  if (!isGiven(value)) return null;
  if (field.kind === "usage") return toUsage(value as StoredUsage);
  if (field.kind === "files") return [...(value as AttachmentInput[])].map((file) => toAttachment(file));
  return isJson(field) ? fromJson(value as string) : value;
}

function attributesOf(turn: TurnFields, isBody: boolean): unknown {
  const attributes: Record<string, unknown> = {};
  for (const field of turnFields()) {
    const value = turn[field.name];
    if (isGiven(value) && IS_BODY[field.kind] === isBody) {
      attributes[field.attribute] = toAttribute(field, value);
    }
  }
  return givenOnly(attributes);
}

export function bodyOf(turn: TurnFields): TurnBody {
  return attributesOf(turn, true) as TurnBody;
}

export function labelsOf(turn: TurnFields): TurnLabels {
  return attributesOf(turn, false) as TurnLabels;
}

/** The reverse of `bodyOf` and `labelsOf`. Needs the turn unpacked. */
export function fieldsOf(stored: TurnBody & TurnLabels): Pick<Turn, keyof TurnFields> {
  const fields: Record<string, unknown> = {};
  for (const field of turnFields()) fields[field.name] = fromAttribute(field, stored[field.attribute]);
  return fields as Pick<Turn, keyof TurnFields>;
}

function textOfCalls(calls: readonly ToolCall[] | undefined): string {
  let text = "";
  for (const call of calls ?? []) text += `${call.id}${call.name}${call.arguments}`;
  return text;
}

function textOfFiles(files: TurnBody["attachments"]): string {
  let text = "";
  for (const file of files ?? []) text += `${file.id}${file.mediaType}${file.name ?? ""}`;
  return text;
}

/** A body's text as the turn's limit counts it. `native` has a limit of its own, so that it never crowds out the rest. */
export function textOf(body: TurnBody): string {
  let text = "";
  for (const field of turnFields()) {
    if (field.kind === "calls") text += textOfCalls(body[field.attribute] as ToolCall[] | undefined);
    if (field.kind === "files") text += textOfFiles(body.attachments);
    if (field.kind === "text" || field.kind === "json") text += (body[field.attribute] ?? "") as string;
  }
  return text;
}

/** The part of a body that every prompt shows. */
export function promptOf(body: TurnBody): string {
  return `${body.content ?? ""}${textOfCalls(body.tool_calls)}`;
}

/** Tool calls keep their ids and names, since a model refuses a result whose call it cannot see. */
export function redactedBody(body: TurnBody): TurnBody {
  if (!body.tool_calls) return {};
  return {
    tool_calls: [...body.tool_calls].map((call) => ({ id: call.id, name: call.name, arguments: "{}" })),
  };
}
