// Converts the messages and histories that LangChain saves, in JavaScript and Python, to OpenAI's
// shape.

import { isRecord, parseObject } from "../../client/json.js";
import type { Fields } from "./fields.js";

/** A type such as `ai`, or a class such as `AIMessageChunk`. */
const KIND = /^(human|ai|system|tool|function|generic|chat)(?:message(?:chunk)?)?$/i;

/**
 * Blocks that the import leaves out: reasoning, and a provider's calls, which LangChain repeats in
 * `tool_calls`.
 */
const UNSAID = /^((redacted_)?thinking|reasoning(_content)?|tool_use|tool_call|function_call)$/;

/** From `{type, data}`, from `{lc, id, kwargs}` as JSON.stringify and `dumps` write it, or from a message's own fields. */
function unwrapped(message: Fields): { kind: string; fields: Fields } | undefined {
  const { lc, id, kwargs, type, data } = message;
  const [name, fields] = lc && Array.isArray(id) ? [id.at(-1) as unknown, kwargs] : [type, data ?? message];
  const kind = typeof name === "string" ? KIND.exec(name)?.[1]?.toLowerCase() : undefined;
  return kind && isRecord(fields) ? { kind, fields } : undefined;
}

/** A message with a `role` is OpenAI's, whatever its `type`. */
export function fromLangChain(message: Fields): Fields | undefined {
  const found = unwrapped(message);
  if (!found || (message.role && message.content !== undefined)) return undefined;
  const { kind, fields } = found;
  // The JavaScript history for DynamoDB calls the content `text`, and keeps the further fields as JSON.
  const { content = fields.text, name, tool_call_id, tool_calls, additional_kwargs, status } = fields;
  const further = typeof additional_kwargs === "string" ? parseObject(additional_kwargs) : additional_kwargs;
  const extra = isRecord(further) ? further : {};
  const calls = (Array.isArray(tool_calls) ? tool_calls : []).map((call: unknown) =>
    isRecord(call) ? { id: call.id, function: { name: call.name, arguments: call.args } } : call,
  );
  return {
    role: kind === "generic" || kind === "chat" ? fields.role : kind,
    content: Array.isArray(content)
      ? content.filter((block) => !(isRecord(block) && UNSAID.test(String(block.type))))
      : content,
    name,
    tool_calls: calls.length > 0 ? calls : extra.tool_calls,
    function_call: extra.function_call,
    tool_call_id,
    is_error: status === "error",
  };
}

/** The file of `FileSystemChatMessageHistory`, `{[userId]: {[sessionId]: {messages}}}`, as a record for each session. */
export function fromLangChainFile(file: unknown): Fields[] | undefined {
  const entriesOf = (value: unknown): [string, unknown][] => (isRecord(value) ? Object.entries(value) : []);
  const sessions = entriesOf(file).flatMap(([customerId, byId]) =>
    entriesOf(byId).flatMap(([id, session]) =>
      isRecord(session) && Array.isArray(session.messages)
        ? [{ id, customerId, messages: session.messages }]
        : [],
    ),
  );
  const isAllUsers = entriesOf(file).every(([, byId]) => isRecord(byId));
  return isAllUsers && sessions.length > 0 ? sessions : undefined;
}
