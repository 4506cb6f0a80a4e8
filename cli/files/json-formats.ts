// Tells the format of a JSON record by its keys.

import { isRecord } from "../../client/json.js";
import { fromChat, LIST_NAMES } from "./chat-format.js";
import { BadRecord, type Conversation } from "./conversation.js";
import { isExportLine } from "./export-format.js";
import { normalName, valueNamed } from "./fields.js";
import { fromShareGpt } from "./sharegpt-format.js";

export const CHATGPT_EXPORT =
  "This is a ChatGPT export, whose conversations are trees of edited messages, and it cannot be imported. " +
  'Write each branch that you want as {"id", "messages": [{"role", "content"}]}.';

const DYNAMODB_JSON =
  "This is DynamoDB's typed JSON. Convert each item to plain JSON first, with unmarshall or TypeDeserializer.";

const UNKNOWN_SHAPE =
  'messages is missing. Write a conversation as {"id", "messages": [{"role", "content"}]}, ' +
  'a message as {"session_id", "role", "content"}, or an exchange as {"session_id", "user_input", "ai_response"}.';

function has(record: unknown, key: string): boolean {
  return isRecord(record) && Object.keys(record).map(normalName).includes(key);
}

/** A record with `messages` is in the chat format, whatever else it holds. */
function hasInsteadOfMessages(record: unknown, key: string): boolean {
  return has(record, key) && !has(record, "messages");
}

export function isChatGptRecord(record: unknown): boolean {
  return hasInsteadOfMessages(record, "mapping");
}

function isDynamoDbJson(record: unknown): boolean {
  const list = isRecord(record) ? valueNamed(["messages", ...LIST_NAMES], record) : undefined;
  return has(list, "l") || ["item", "items"].some((key) => hasInsteadOfMessages(record, key));
}

/** Whether a record looks like a whole conversation or a line of an export, even a faulty one. */
export function isWholeRecord(record: unknown): boolean {
  if (!isRecord(record)) return Array.isArray(record);
  const hasList = Array.isArray(valueNamed(LIST_NAMES, record));
  return hasList || ["messages", "conversations"].some((key) => has(record, key)) || isExportLine(record);
}

export function fromRecord(record: unknown): Conversation {
  if (isChatGptRecord(record)) throw new BadRecord(CHATGPT_EXPORT);
  if (isDynamoDbJson(record)) throw new BadRecord(DYNAMODB_JSON);
  if (!isWholeRecord(record)) throw new BadRecord(UNKNOWN_SHAPE);
  if (hasInsteadOfMessages(record, "conversations")) return fromShareGpt(record);
  return fromChat(Array.isArray(record) ? { messages: record } : record);
}
