// One message in JSON. OpenAI's shape is read here, and LangChain's and the AI SDK's are first turned into it.

import { z } from "zod";
import { isRecord } from "../../client/json.js";
import { fromAiSdk, isAiSdkMessage } from "./ai-sdk-format.js";
import { BadRecord, type Message } from "./conversation.js";
import { id, parse, refuse, role } from "./fields.js";
import { fromLangChain } from "./langchain-format.js";
import { MESSAGE_NAMES } from "./names.js";
import { lenientObject } from "./record.js";

const MEDIA = ["image", "audio", "video", "file", "document"];

const textPart = z.unknown().transform((part, context) => {
  if (typeof part === "string") return part;
  const { type, text, refusal } = Object(part) as Record<string, unknown>;
  const kind = typeof type === "string" ? type : "text";
  const words = kind === "refusal" ? refusal : kind.endsWith("text") ? text : undefined;
  if (typeof words === "string") return words;
  const medium = MEDIA.find((name) => kind.includes(name));
  return refuse(context, `${medium ? `holds ${medium} data` : "is not text"}. Only text can be imported`);
});

export const content = z
  .preprocess(
    (value) => (typeof value === "string" ? [value] : value),
    z.array(textPart, "must be a string, a list of text parts or null"),
  )
  .transform((parts) => parts.join("\n"));

const callArguments = z.unknown().transform((value, context) => {
  if (typeof value === "string") return value;
  return JSON.stringify(value, (_key, item: unknown) =>
    typeof item === "number" && Math.abs(item) > Number.MAX_SAFE_INTEGER
      ? refuse(context, "holds a number that cannot be read exactly. Give the arguments as a string")
      : item,
  );
});

export const call = z.object({ name: z.string(), arguments: callArguments.default("{}") });

export const toolCalls = z.array(
  z.object({ id, function: call }).transform((each) => ({ id: each.id, ...each.function })),
);

/** Other tools' files may use these keys for something else. */
const flag = z.literal(true).optional().catch(undefined);

const message = lenientObject(
  {
    role,
    content: content.nullish(),
    refusal: z.string().nullish(),
    audio: z.null("cannot be imported: only text can").optional(),
    name: z.string().nullish(),
    tool_calls: toolCalls.nullish(),
    tool_call_id: id.nullish(),
    function_call: call.nullish(),
    is_error: flag,
    human_agent: flag,
    redacted: flag,
    vote: z.enum(["up", "down"]).optional().catch(undefined),
  },
  { role: MESSAGE_NAMES.role, content: MESSAGE_NAMES.content },
);

/** OpenAI's older function calling has no ids. `withOlderCallIds` gives them, once positions are known. */
const NO_ID = "";

function toMessage(value: unknown, path: PropertyKey[]): Message {
  const each = parse(message, value, path);
  const olderCall = each.function_call && [{ id: NO_ID, ...each.function_call }];
  const calls = each.tool_calls?.length ? each.tool_calls : (olderCall ?? undefined);
  if (each.content === undefined && !calls && !each.refusal) {
    throw new BadRecord(`${z.core.toDotPath([...path, "content"])} is missing.`);
  }
  return {
    role: each.human_agent ? "AGENT" : each.role,
    content: each.content ?? each.refusal ?? null,
    toolCalls: calls,
    toolCallId: each.tool_call_id || undefined,
    isError: each.role === "TOOL" ? each.is_error : undefined,
    author: each.name || undefined,
    redacted: each.redacted,
    annotations: each.vote && { vote: each.vote },
  };
}

/** One of the AI SDK's messages can hold many steps. `path` names the value in a problem. */
export function messagesOf(value: unknown, path: PropertyKey[] = []): Message[] {
  if (!isRecord(value)) return [toMessage(value, path)];
  const langChain = fromLangChain(value);
  const inOpenAiShape = !langChain && isAiSdkMessage(value) ? fromAiSdk(value) : [langChain ?? value];
  return inOpenAiShape.map((each) => toMessage(each, path));
}

/** Gives an id to each call that has none, and to the result that comes right after it. */
export function withOlderCallIds(messages: Message[]): Message[] {
  const hasOlderCall = (position: number): boolean => messages[position]?.toolCalls?.[0]?.id === NO_ID;
  return messages.map((each, position) => {
    if (hasOlderCall(position)) {
      return { ...each, toolCalls: each.toolCalls?.map((older) => ({ ...older, id: `call-${position}` })) };
    }
    const answersIt = each.role === "TOOL" && !each.toolCallId && hasOlderCall(position - 1);
    return answersIt ? { ...each, toolCallId: `call-${position - 1}` } : each;
  });
}
