// Writes sessions in OpenAI's chat format, for evaluation tools. chat-format.ts reads them back.

import { isRecord } from "../../client/json.js";
import type { Role, SessionExport, Turn } from "../../client/index.js";
import { labelOf } from "../../model/attachments.js";
import { isForModels } from "../../model/window.js";
import { CHAT_FORMAT, CHAT_VERSION } from "./chat-format.js";

/** OpenAI has no role for a person who answers, so such a message is marked instead. */
const ROLES: Record<Role, string> = {
  USER: "user",
  ASSISTANT: "assistant",
  AGENT: "assistant",
  SYSTEM: "system",
  TOOL: "tool",
};

export interface ChatRecord {
  readonly format: string;
  readonly version: number;
  readonly id: string;
  readonly customerId: string | undefined;
  readonly messages: object[];
}

function messageOf(turn: Turn): object[] {
  const { role, toolCalls, annotations, withheld } = turn;
  if (!isForModels(turn) || turn.approval || (withheld && !toolCalls?.length)) return [];
  const vote = isRecord(annotations) ? annotations.vote : undefined;
  const calls = toolCalls?.map(({ id, ...called }) => ({ id, type: "function", function: called }));
  const message = {
    role: ROLES[role],
    content: (withheld ? null : turn.content) ?? (calls?.length ? null : ""),
    name: turn.author,
    tool_calls: calls?.length ? calls : null,
    tool_call_id: turn.toolCallId,
    is_error: turn.isError || null,
    human_agent: role === "AGENT" || null,
    files: withheld ? null : turn.attachments?.map(labelOf),
    redacted: turn.redacted || null,
    vote: vote === "up" || vote === "down" ? vote : null,
  };
  return [Object.fromEntries(Object.entries(message).filter(([key, value]) => key === "content" || value))];
}

/** One record for each session that has a message. A long session comes as several items in a row. */
export async function* chatRecords(items: AsyncIterable<SessionExport>): AsyncGenerator<ChatRecord> {
  let open: ChatRecord | undefined;
  for await (const { session, turns } of items) {
    if (open?.id !== session.sessionId) {
      if (open?.messages.length) yield open;
      const ids = { id: session.sessionId, customerId: session.customerId ?? undefined };
      open = { format: CHAT_FORMAT, version: CHAT_VERSION, ...ids, messages: [] };
    }
    open.messages.push(...turns.flatMap(messageOf));
  }
  if (open?.messages.length) yield open;
}
