// How many facts the excerpts keep. The report is `npx tsx test/bench/summaries.ts`.

import { Excerpts } from "../../lambda/summaries/excerpts/excerpts.js";
import type { Message } from "../../lambda/summaries/excerpts/passages.js";
import type { Role } from "../../model/api.js";
import { DEFAULT_MAX_TURNS } from "../../model/limits.js";
import { isSummaryDue, UNSUMMARIZED_TURNS } from "../../model/summary.js";
import { type Conversation, readConversations, turnsOf } from "../support/conversations.js";

export const messagesOf = (conversation: Conversation): Message[] =>
  turnsOf(conversation).map(({ role, content, toolCalls }) => ({
    role: role as Role,
    content: content ?? undefined,
    tool_calls: toolCalls ?? undefined,
  }));

/** Each summary that is written when the messages are appended one at a time. */
export function rollingSummaries(messages: Message[]) {
  const summaries: { source: "excerpts"; text: string; turnCount: number; coveredBytes: number }[] = [];
  for (let count = 1; count <= messages.length; count++) {
    if (!isSummaryDue(count)) continue;
    const previous = summaries.at(-1);
    const turnCount = count - UNSUMMARIZED_TURNS;
    const excerpts = Excerpts.resume(previous);
    let coveredBytes = previous?.coveredBytes ?? 0;
    for (const message of messages.slice(previous?.turnCount, turnCount)) {
      excerpts.add(message);
      coveredBytes += Buffer.byteLength(message.content ?? "");
    }
    summaries.push({ source: "excerpts", text: excerpts.toText(coveredBytes), turnCount, coveredBytes });
  }
  return summaries;
}

/** The facts that have left the window by the conversation's end, and whether the summary has each. */
function factsOf(conversation: Conversation) {
  const text = rollingSummaries(messagesOf(conversation)).at(-1)?.text ?? "";
  return (conversation.facts ?? [])
    .filter(({ turn }) => turn < conversation.messages.length - DEFAULT_MAX_TURNS)
    .map((fact) => ({ ...fact, source: conversation.source, kept: text.includes(fact.value) }));
}

/** Every other conversation. The weights were tuned on the first half alone. */
export const halfOf = (half: "tuning" | "held out") =>
  readConversations().filter((_, line) => line % 2 === (half === "tuning" ? 0 : 1));

export function recallOf(conversations: Conversation[]) {
  const facts = conversations.flatMap(factsOf);
  return [...new Set(facts.map(({ source }) => source)), "all"].map((source) => {
    const due = facts.filter((fact) => source === "all" || fact.source === source);
    const kept = due.filter((fact) => fact.kept).length;
    return { source, kept, facts: due.length, share: kept / due.length };
  });
}
