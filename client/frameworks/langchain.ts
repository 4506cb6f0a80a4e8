// `manga-memory/langchain`: a session as a LangChain chat message history.

import { randomUUID } from "node:crypto";
import { BaseListChatMessageHistory } from "@langchain/core/chat_history";
import { type BaseMessage, SystemMessage } from "@langchain/core/messages";
import { HANDED_OFF, unavailable } from "../../model/errors.js";
import { unansweredIn } from "../exchange/unanswered.js";
import {
  type Chat,
  type ChatContext,
  type MemoryClient,
  MemoryError,
  type OpenInput,
  type TurnDraft,
} from "../index.js";
import { hasReasoning, withOpenings } from "../prompt/index.js";
import { turnsOfMessage } from "../prompt/providers/langchain/read.js";
import { toLangChain } from "../prompt/providers/langchain/write.js";
import { withinLimit } from "./shared.js";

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
 * getMessageHistory: (sessionId) => new MemoryChatHistory(memory, { sessionId, customerId })
 */
export class MemoryChatHistory extends BaseListChatMessageHistory {
  lc_namespace = ["manga_memory", "chat_history"];

  readonly #memory: MemoryClient;
  readonly #input: MemoryChatHistoryInput;
  readonly #madeIds = new WeakMap<BaseMessage, string>();
  #chat?: Chat;
  /** What the model was shown: the history as it was read, and the turns added since, by response id. */
  #read?: { readonly context: ChatContext; readonly added: Map<string, Named> };

  constructor(memory: MemoryClient, input: MemoryChatHistoryInput) {
    super();
    // `open` would start a new session, and the history would seem to forget.
    if (!input.sessionId) throw new TypeError("A MemoryChatHistory needs a sessionId.");
    this.#memory = memory;
    this.#input = input;
  }

  /**
   * The summary and the newest turns, as a model accepts them. It throws `HandedOff` while a person has the
   * conversation. The list stays the same until this object changes it, because `RunnableWithMessageHistory`
   * reads twice and finds the new messages by counting.
   */
  async getMessages(): Promise<BaseMessage[]> {
    const context = this.#read?.added.size === 0 ? this.#read.context : await this.#load();
    if (context.session?.status === "CLAIMED") {
      this.#read = undefined;
      throw new MemoryError(HANDED_OFF);
    }
    const idleMs = Date.now() - Date.parse(context.turns.at(-1)?.createdAt ?? "");
    const { system, messages } = toLangChain(context, { leaveCallsOpen: idleMs < CALLS_WAIT_MS });
    return system === "" ? messages : [new SystemMessage(system), ...messages];
  }

  addMessage(message: BaseMessage): Promise<void> {
    return this.addMessages([message]);
  }

  /** A message is stored once. It is known by its `id`, or without one by being the same object. */
  override async addMessages(messages: BaseMessage[]): Promise<void> {
    let turns = messages.flatMap((message) =>
      turnsOfMessage(message).map((turn) => ({ ...turn, responseId: this.#idOf(message) })),
    );
    if (!this.#read && turns.some(({ native }) => hasReasoning(native))) await this.#load();
    if (this.#read) {
      const { context, added } = this.#read;
      for (const turn of turns) added.set(turn.responseId, turn);
      const marked = withOpenings(context, [...added.values()]);
      turns = turns.map((turn) => marked.find(({ responseId }) => responseId === turn.responseId) ?? turn);
    }

    // The model has answered by now, and the caller has its reply, so nothing here waits or is refused.
    const chat = await this.#open();
    for (const [first, ...answer] of exchangesOf(turns)) {
      if (first.role !== "USER") {
        // Left in the history, the messages that a filter stopped would stop the next reply too.
        const blocking = first.blocked && { blocks: unansweredIn((await chat.load()).context) };
        await chat.append([{ ...first, ...blocking }]);
      } else {
        const exchange = await chat.beginWith(withinLimit(first), { takesFloor: false });
        const unsaved = exchange.previousReply === undefined ? answer.slice(exchange.answer.length) : [];
        if (unsaved.length > 0) await exchange.save(unsaved, { shown: true });
      }
    }
  }

  override async clear(): Promise<void> {
    this.#read = undefined;
    // `load` refuses another customer's session.
    const { context, degraded } = await (await this.#open()).load();
    if (degraded) throw new MemoryError(unavailable("the session could not be read"));
    if (context.session) await this.#memory.clearSession({ sessionId: this.#input.sessionId });
  }

  async #load(): Promise<ChatContext> {
    const { context } = await (await this.#open()).load();
    this.#read = { context, added: new Map() };
    return context;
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
