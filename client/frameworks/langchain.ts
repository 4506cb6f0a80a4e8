// `manga-memory/langchain`: a session as a LangChain chat message history.

import { randomUUID } from "node:crypto";
import { BaseListChatMessageHistory } from "@langchain/core/chat_history";
import type { BaseMessage } from "@langchain/core/messages";
import { HANDED_OFF } from "../../model/errors.js";
import { isFinal, isToolWork } from "../chat/replies.js";
import { turnsOfMessage } from "../prompt/langchain-reply.js";
import { messagesOf } from "../prompt/langchain.js";
import { hasReasoning } from "../prompt/native.js";
import { normalize } from "../prompt/normalize.js";
import { Seen } from "../prompt/seen.js";
import { windowOf } from "../prompt/shown.js";
import {
  type Chat,
  type ChatContext,
  type MemoryClient,
  MemoryError,
  type OpenInput,
  type TurnDraft,
} from "../index.js";
import { withinLimit } from "./langchain-agent/question.js";

export interface MemoryChatHistoryInput extends OpenInput {
  readonly sessionId: string;
}

type Named = TurnDraft & { readonly responseId: string };

/** Models refuse a call that has no result, so one that waited for ever would end the conversation. */
const CALLS_WAIT_MS = 5 * 60_000;

/** Each customer's message with the answer that follows it, and any other turn by itself. */
function exchangesOf(turns: Named[]): [Named, ...Named[]][] {
  const groups: [Named, ...Named[]][] = [];
  for (const turn of turns) {
    const last = groups.at(-1);
    if (last?.[0].role === "USER" && ["ASSISTANT", "TOOL"].includes(turn.role)) last.push(turn);
    else groups.push([turn]);
  }
  return groups;
}

/**
 * For a chain. An agent takes `memoryMiddleware`, from `manga-memory/langchain-agent`. Make one for each request.
 *
 * @example
 * getMessageHistory: (sessionId) => new MemoryChatHistory(memory, { sessionId, customerId, window: "stable" })
 */
export class MemoryChatHistory extends BaseListChatMessageHistory {
  lc_namespace = ["manga_memory", "chat_history"];

  readonly #memory: MemoryClient;
  readonly #input: MemoryChatHistoryInput;
  readonly #madeIds = new WeakMap<BaseMessage, string>();
  #chat?: Chat;
  #messages?: BaseMessage[];
  #seen?: Seen;

  constructor(memory: MemoryClient, input: MemoryChatHistoryInput) {
    super();
    // `open` would start a new session, and the history would seem to forget.
    if (!input.sessionId) throw new TypeError("A MemoryChatHistory needs a sessionId.");
    this.#memory = memory;
    this.#input = input;
  }

  /**
   * The summary and the newest turns, as a model accepts them. The list stays the same until this object
   * changes it, because `RunnableWithMessageHistory` reads twice and finds the new messages by counting.
   */
  async getMessages(): Promise<BaseMessage[]> {
    if (!this.#messages) {
      const { context } = await (await this.#open()).load();
      this.#seen = new Seen(context);
      const idleMs = Date.now() - Date.parse(context.turns.at(-1)?.createdAt ?? "");
      this.#messages = messagesOf(
        normalize(context, { format: "langchain", leaveCallsOpen: idleMs < CALLS_WAIT_MS }),
      );
    }
    return [...this.#messages];
  }

  addMessage(message: BaseMessage): Promise<void> {
    return this.addMessages([message]);
  }

  /** A message is stored once. It is known by its `id`, or without one by being the same object. */
  override async addMessages(messages: BaseMessage[]): Promise<void> {
    const turns = messages.flatMap((message) =>
      turnsOfMessage(message).map((turn) => ({ ...turn, responseId: this.#idOf(message) })),
    );
    if (!this.#seen && turns.some(({ native }) => hasReasoning(native))) await this.getMessages();
    this.#messages = undefined;
    for (const exchange of exchangesOf(turns)) await this.#add(exchange);
  }

  override async clear(): Promise<void> {
    this.#messages = undefined;
    this.#seen = undefined;
    await this.#confirmSession();
    await this.#memory.clearSession({ sessionId: this.#input.sessionId });
  }

  async #add([first, ...answer]: [Named, ...Named[]]): Promise<void> {
    const marked = (turn: Named): Named => this.#seen?.marked(turn) ?? turn;
    const onRecord = isToolWork(first) && { evenIfHandedOff: true };
    const exchange = await (await this.#open()).beginWith({ ...marked(withinLimit(first)), ...onRecord });
    if (first.toolCalls && exchange.withAgent) throw new MemoryError(HANDED_OFF);
    const stored = windowOf(exchange.context).find(({ responseId }) => responseId === first.responseId);
    this.#seen?.add(first, stored);
    if (first.blocked) await this.#blockExchange(exchange.context);

    const unsaved = answer.slice(exchange.answerLength);
    if (exchange.previousReply !== undefined || unsaved.length === 0) return;
    await exchange.save(unsaved.map(marked));
    const saved = windowOf(exchange.context).slice(-unsaved.length);
    unsaved.forEach((turn, at) => this.#seen?.add(turn, saved[at]));
  }

  /** For a reply that a filter stopped and that is added by itself. Left in the history, its cause would stop the next. */
  async #blockExchange(context: ChatContext): Promise<void> {
    const turns = windowOf(context).filter(({ blocked }) => !blocked);
    const last = turns.findLastIndex(({ role }) => role === "USER");
    const from = turns.findLastIndex(({ role }, at) => at < last && role !== "USER") + 1;
    const exchange = turns.slice(from);
    // On a retry, the last message that is left has an answer of its own.
    if (last < 0 || exchange.some(isFinal)) return;
    const responseIds = exchange
      .filter(({ role }) => role !== "AGENT" && role !== "SYSTEM")
      .flatMap(({ responseId }) => responseId ?? []);
    await this.#memory.blockTurns({ sessionId: this.#input.sessionId, responseIds });
  }

  /** Starts the session if it is missing, and refuses another customer's. */
  async #confirmSession(): Promise<void> {
    if (!(await (await this.#open()).load()).degraded) return;
    throw new MemoryError({ type: "Unavailable", message: "The session cannot be reached. Try again." });
  }

  async #open(): Promise<Chat> {
    return (this.#chat ??= await this.#memory.open(this.#input));
  }

  #idOf(message: BaseMessage): string {
    const id = message.id ?? this.#madeIds.get(message) ?? randomUUID();
    this.#madeIds.set(message, id);
    return id;
  }
}
