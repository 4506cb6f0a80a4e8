// A session's turns as the messages that `useChat` shows.

import type { ToolSet, UIMessage } from "ai";
import { filesOf } from "../../attachments/held.js";
import { prefixIn, prefixOf } from "../../chat/replies.js";
import type { ChatTurn } from "../../chat/types.js";
import type { Chat, MemoryClient } from "../../index.js";
import { filePart, newestFiles } from "./files.js";
import { defined, partsOfAnswer, textOf } from "./parts.js";

export interface UIMetadata {
  /** What `chat.annotate` put on the message's id. */
  readonly annotations?: unknown;
  /** The reply was cut off. */
  readonly partial?: boolean;
  /** A person wrote the reply. */
  readonly agent?: { readonly name?: string };
  /** Only on a streamed reply: words for the customer, when an outage or an expiry has emptied the context. */
  readonly notice?: string;
}

export interface UIOptions {
  /** With them, a call to a dynamic tool, or to one that is no longer among them, is a `dynamic-tool` part. */
  readonly tools?: ToolSet;
}

type Group = [ChatTurn, ...ChatTurn[]];

function isBots({ role }: ChatTurn): boolean {
  return role === "ASSISTANT" || role === "TOOL";
}

/** An answer follows its message, even if the customer wrote again before it was saved. */
function grouped(turns: readonly ChatTurn[]): Group[] {
  const places: { turn?: ChatTurn; answer: ChatTurn[] }[] = [{ answer: [] }];
  const byPrefix = new Map<string, ChatTurn[]>();
  for (const turn of turns) {
    if (isBots(turn)) {
      const answer = byPrefix.get(prefixIn(turn.responseId)) ?? places.at(-1)?.answer;
      answer?.push(turn);
    } else {
      const answer: ChatTurn[] = [];
      places.push({ turn, answer });
      byPrefix.set(prefixOf(turn.responseId), answer);
    }
  }
  return places
    .flatMap(({ turn, answer }) => [turn ? [turn] : [], answer])
    .filter((group): group is Group => group.length > 0);
}

/** Files come first, as `useChat` sends them. */
function spokenParts(turn: ChatTurn): object[] {
  const files = filesOf(turn).map(filePart);
  return files.length > 0 && textOf(turn) === "" ? files : [...files, { type: "text", text: textOf(turn) }];
}

function messageOf(turns: Group, { tools }: UIOptions): UIMessage<UIMetadata> {
  const [first] = turns;
  const metadata = defined({
    annotations: turns.findLast(({ annotations }) => annotations != null)?.annotations,
    partial: turns.at(-1)?.partial || undefined,
    agent: first.role === "AGENT" ? defined({ name: first.author ?? undefined }) : undefined,
  });
  return {
    id: first.responseId,
    role: first.role === "USER" ? "user" : "assistant",
    ...(Object.keys(metadata).length > 0 && { metadata }),
    parts: isBots(first) ? partsOfAnswer(turns, tools) : spokenParts(first),
  } as UIMessage<UIMetadata>;
}

/**
 * Give it turns oldest first. An answer is one message, whose id is the response id of its first turn.
 * It leaves out system turns, answers that lost to another, and each turn's `metadata`. A file is only
 * named, unless its turn comes from a chat's context.
 */
export function toUIMessages(turns: readonly ChatTurn[], options: UIOptions = {}): UIMessage<UIMetadata>[] {
  const shown = turns.filter((turn) => turn.role !== "SYSTEM" && !("superseded" in turn && turn.superseded));
  return grouped(shown)
    .map((group) => messageOf(group, options))
    .filter(({ parts }) => parts.length > 0);
}

/** The whole conversation, if it is this chat's. In an outage, the turns that the cache holds. */
export async function loadUIMessages(
  memory: MemoryClient,
  chat: Chat,
  options: UIOptions = {},
): Promise<UIMessage<UIMetadata>[]> {
  // `turns` reads any customer's session, so it waits for `load` to have checked the owner.
  const { context, degraded } = await chat.load();
  if (degraded) return toUIMessages(context.turns, options);
  const turns: ChatTurn[] = [];
  for await (const turn of memory.turns({ sessionId: chat.sessionId, consistent: true })) turns.push(turn);
  return toUIMessages(await chat.withFiles(turns, newestFiles(turns)), options);
}
