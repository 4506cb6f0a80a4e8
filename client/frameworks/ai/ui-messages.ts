// A session's turns as the messages that `useChat` shows.

import type { UIMessage } from "ai";
import { MAX_URLS_AT_ONCE } from "../../../model/attachments.js";
import { isForCustomer } from "../../../model/customer-view.js";
import { filesOf } from "../../attachments/held.js";
import { replyId } from "../../exchange/answer.js";
import type { ChatTurn } from "../../exchange/types.js";
import type { Chat, MemoryClient, Turn, Updates } from "../../index.js";
import { defined, fileParts, partsOfAnswer, textOf, type UIOptions, type View } from "./ui-parts.js";

export interface UIMetadata {
  /** What `annotateUIMessage` put on the message. */
  readonly annotations?: unknown;
  /** The reply was cut off. */
  readonly partial?: boolean;
  /** A guardrail stopped the reply. */
  readonly blocked?: boolean;
  /** A person wrote the reply. */
  readonly agent?: { readonly name?: string };
  /** Only on a streamed reply: words for the customer, when the history or one of their files is missing. */
  readonly notice?: string;
}

type Group = [ChatTurn, ...ChatTurn[]];

function isBots({ role }: ChatTurn): boolean {
  return role === "ASSISTANT" || role === "TOOL";
}

function shownAmong(turns: readonly ChatTurn[]): ChatTurn[] {
  return turns.flatMap((turn) => {
    // A result is shown as part of the bot's call.
    if (isForCustomer(turn.role === "TOOL" ? { ...turn, role: "ASSISTANT" } : turn)) return turn;
    // A reply that a filter stopped keeps its place, with no text, so that the page can say that it was blocked.
    const { responseId, role, replyTo, createdAt, blocked } = turn;
    return blocked && turn.withheld ? { responseId, role, replyTo, createdAt, blocked } : [];
  });
}

/** An answer follows its message, even if the customer wrote again before it was saved. */
function grouped(turns: readonly ChatTurn[]): Group[] {
  const places: { turn?: ChatTurn; answer: ChatTurn[] }[] = [{ answer: [] }];
  const answers = new Map<unknown, ChatTurn[]>();
  for (const turn of turns) {
    if (isBots(turn)) (answers.get(turn.replyTo) ?? places.at(-1)?.answer)?.push(turn);
    else {
      const answer: ChatTurn[] = [];
      places.push({ turn, answer });
      answers.set(turn.responseId, answer);
    }
  }
  return places
    .flatMap(({ turn, answer }) => [turn ? [turn] : [], answer])
    .filter((group): group is Group => group.length > 0);
}

/** Files come first, as `useChat` sends them. */
function spokenParts(turn: ChatTurn, view: View): object[] {
  const files = fileParts(turn, view);
  return files.length > 0 && textOf(turn) === "" ? files : [...files, { type: "text", text: textOf(turn) }];
}

function messageOf(turns: Group, view: View): UIMessage<UIMetadata> {
  const [first] = turns;
  const metadata = defined({
    annotations: turns.findLast(({ annotations }) => annotations != null)?.annotations,
    partial: turns.at(-1)?.partial || undefined,
    blocked: (isBots(first) && turns.some(({ blocked }) => blocked)) || undefined,
    agent: first.role === "AGENT" ? defined({ name: first.author ?? undefined }) : undefined,
  });
  return {
    id: first.replyTo ? replyId(first.replyTo, 1) : first.responseId,
    role: first.role === "USER" ? "user" : "assistant",
    ...(Object.keys(metadata).length > 0 && { metadata }),
    parts: isBots(first) ? partsOfAnswer(turns, view) : spokenParts(first, view),
  } as UIMessage<UIMetadata>;
}

/** Give it turns oldest first. It leaves out what a customer may not see, and only names files. */
export function toUIMessages(turns: readonly ChatTurn[], options: UIOptions = {}): UIMessage<UIMetadata>[] {
  return grouped(shownAmong(turns))
    .map((group) => messageOf(group, options))
    .filter(({ parts }) => parts.length > 0);
}

async function turnsOf(memory: MemoryClient, { sessionId }: Chat, after?: string): Promise<Turn[]> {
  const turns: Turn[] = [];
  for await (const turn of memory.turns({ sessionId, after, consistent: true })) turns.push(turn);
  return turns;
}

/**
 * A call that lost a race is marked a moment after it is stored, and never gets a result. Until the
 * mark is there, only `updates` can tell whether the text beside it is the customer's.
 */
async function withoutRacedCalls(chat: Chat, turns: Turn[]): Promise<Turn[]> {
  const resultAt = new Map(turns.map(({ toolCallId }, place) => [toolCallId, place]));
  const doubtful = turns.filter(
    (turn, place) =>
      isForCustomer(turn) &&
      turn.content &&
      turn.toolCalls?.some(({ id }) => (resultAt.get(id) ?? -1) < place),
  );
  const unconfirmed = new Set(doubtful.map(({ id }) => id));
  let page: Updates | undefined;
  while (unconfirmed.size > 0 && page?.more !== false) {
    page = await chat.updates({ after: page?.cursor });
    for (const { id } of page.turns) unconfirmed.delete(id);
  }
  return turns.filter(({ id }) => !unconfirmed.has(id));
}

/** The whole conversation, if it is this chat's, with links to its files. In an outage, the turns that the cache holds. */
export async function loadUIMessages(
  memory: MemoryClient,
  chat: Chat,
  options: UIOptions = {},
): Promise<UIMessage<UIMetadata>[]> {
  // `turns` reads any customer's session, so it waits for `load` to have checked the owner.
  const { context, degraded } = await chat.load();
  if (degraded || !context.session) return toUIMessages(context.turns, options);
  const turns = await withoutRacedCalls(chat, await turnsOf(memory, chat));

  const kept = turns
    .filter(isForCustomer)
    .flatMap((turn) =>
      filesOf(turn).flatMap((file) => (file.notKept ? [] : { file, responseId: turn.responseId })),
    );
  const urls = new Map<object, string | undefined>();
  for (let from = 0; from < kept.length; from += MAX_URLS_AT_ONCE) {
    const batch = kept.slice(from, from + MAX_URLS_AT_ONCE);
    const files = batch.map(({ file, responseId }) => ({ id: file.id, responseId }));
    const links = await memory.attachmentUrls({ sessionId: chat.sessionId, files });
    for (const { file, responseId } of batch)
      urls.set(file, links.find((link) => link.id === file.id && link.responseId === responseId)?.url);
  }
  const view: View = { ...options, urlOf: (file) => urls.get(file) };
  return toUIMessages(turns, view);
}

/** `chat.annotate` for a message of `useChat`. An answer that used tools is several turns, and its final reply gets the value. */
export async function annotateUIMessage(
  memory: MemoryClient,
  chat: Chat,
  messageId: string,
  annotations: unknown,
): Promise<Turn> {
  const first = await memory.turn({ sessionId: chat.sessionId, responseId: messageId });
  const later = first?.replyTo ? await turnsOf(memory, chat, first.id) : [];
  const last = later.findLast((turn) => turn.replyTo === first?.replyTo && isForCustomer(turn));
  return chat.annotate(last?.responseId ?? messageId, annotations);
}
