// Writes sessions in OpenAI's chat format, for evaluation tools. chat-format.ts reads them back.

import type { Role, SessionExport, Turn } from "../../client/index.js";
import { voteOf } from "../../model/annotations.js";
import { labelOf } from "../../model/attachments.js";
import { isForModels } from "../../model/window.js";
import { CHAT_FORMAT, CHAT_VERSION } from "./chat-format.js";
import { withReplacedAnswers } from "./replaced-answers.js";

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
  /** Kept out of `messages`, so that those remain a conversation that a model can be given. */
  readonly replaced_answers: object[] | undefined;
}

function messageOf(turn: Turn): object[] {
  const { role, toolCalls, annotations, withheld } = turn;
  if (!isForModels(turn) || turn.approval || (withheld && !toolCalls?.length)) return [];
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
    vote: voteOf(annotations),
  };
  return [Object.fromEntries(Object.entries(message).filter(([key, value]) => key === "content" || value))];
}

/** An export's replaced answer, or one that an import has stored as a superseded turn. */
function isReplacedAnswer({ role, superseded, blocked, withheld, annotations }: Turn): boolean {
  return role === "ASSISTANT" && !!superseded && !blocked && !withheld && voteOf(annotations) === "down";
}

/** Nothing for an empty session. */
function recordOf(parts: SessionExport[]): ChatRecord[] {
  const messages: object[] = [];
  const replaced: object[] = [];
  const turns = withReplacedAnswers(
    parts.flatMap((part) => part.turns),
    parts.flatMap((part) => part.replacedAnswers),
  );
  for (const turn of turns) {
    if (!isReplacedAnswer(turn)) messages.push(...messageOf(turn));
    else
      replaced.push({
        position: messages.length,
        role: "assistant",
        content: turn.content ?? "",
        vote: "down",
      });
  }
  const session = parts[0]?.session;
  if (!session || messages.length + replaced.length === 0) return [];
  const ids = { id: session.sessionId, customerId: session.customerId ?? undefined };
  const replaced_answers = replaced.length > 0 ? replaced : undefined;
  return [{ format: CHAT_FORMAT, version: CHAT_VERSION, ...ids, messages, replaced_answers }];
}

/** A long session comes as several items in a row. */
export async function* chatRecords(items: AsyncIterable<SessionExport>): AsyncGenerator<ChatRecord> {
  const parts: SessionExport[] = [];
  for await (const item of items) {
    if (parts[0]?.session.sessionId !== item.session.sessionId) yield* recordOf(parts.splice(0));
    parts.push(item);
  }
  yield* recordOf(parts);
}
