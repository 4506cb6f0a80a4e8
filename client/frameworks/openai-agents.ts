// `manga-memory/openai-agents`: sessions for the runner of OpenAI's Agents SDK.

import { randomUUID } from "node:crypto";
import type { AgentInputItem, Session } from "@openai/agents";
import { HANDED_OFF } from "../../model/errors.js";
import { answerIn, isFinal, isToolWork } from "../chat/replies.js";
import type { ChatTurn } from "../chat/types.js";
import { agentItemsOf, isInputItem, lastAgentItemsOf, turnsOfAgentItems } from "../prompt/agents.js";
import { withStorableIds } from "../prompt/fit.js";
import { hasReasoning, isReasoningPart } from "../prompt/native.js";
import { identityOf, Repeats } from "../prompt/repeats.js";
import { Seen } from "../prompt/seen.js";
import { windowOf } from "../prompt/shown.js";
import {
  type Chat,
  type ChatContext,
  type Exchange,
  type MemoryClient,
  MemoryError,
  type OpenInput,
  type TurnDraft,
} from "../index.js";
import { withinLimit } from "./langchain-agent/question.js";

type Items = [AgentInputItem, ...AgentInputItem[]];

/** Each customer's or system message with the items that follow it. */
function groupsOf(items: AgentInputItem[]): Items[] {
  const groups: Items[] = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (last && !isInputItem(item)) last.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** Masking may have changed a stored turn's text, but not its role or its calls' ids. */
function outlineOf(turn: TurnDraft): string {
  const { role, toolCalls, toolCallId } = withStorableIds(turn);
  return JSON.stringify([role, (toolCalls ?? []).map(({ id }) => id), toolCallId ?? ""]);
}

/** The turns from the first that differs from the stored answer. A final reply is left for `save` to compare. */
function unsavedIn(answer: TurnDraft[], { context }: Exchange): TurnDraft[] {
  const stored = answerIn(windowOf(context) as ChatTurn[], context.messageId ?? "");
  const from = answer.findIndex((turn, at) => {
    const kept = stored[at];
    return !kept || isFinal(kept) || outlineOf(kept) !== outlineOf(turn);
  });
  return from < 0 ? [] : answer.slice(from);
}

function newestItemsOf(context: ChatContext, limit: number): AgentInputItem[] {
  const items = agentItemsOf(context) as AgentInputItem[];
  return items.slice(Math.max(0, items.length - limit));
}

/**
 * For the run that answers one message. The exchange holds the message already, so give the runner `[]`.
 * Any other input, such as a system item, is sent to the model but not stored.
 *
 * @example
 * const exchange = await chat.begin({ messageId, text });
 * if (exchange.needsAnswer) await run(agent, [], { session: new ExchangeSession(exchange) });
 */
export class ExchangeSession implements Session {
  readonly #exchange: Exchange;
  readonly #repeats = new Repeats();

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  getSessionId(): Promise<string> {
    return Promise.resolve(this.#exchange.sessionId);
  }

  getItems(limit = Infinity): Promise<AgentInputItem[]> {
    return Promise.resolve(newestItemsOf(this.#exchange.context, limit));
  }

  async addItems(items: AgentInputItem[]): Promise<void> {
    const answer = this.#repeats.without(items).filter((item) => !isInputItem(item));
    const turns = turnsOfAgentItems(answer);
    if (turns.length > 0) await this.#exchange.save(turns);
    this.#repeats.remember(answer);
  }

  /** Without this, the runner would clear the session to make way for a model's compaction of it. */
  replaceHistoryWithCompaction(items: AgentInputItem[]): Promise<void> {
    return this.addItems(items);
  }

  popItem(): Promise<never> {
    return Promise.reject(new TypeError("An exchange cannot take an item back. Use chat.rewind."));
  }

  clearSession(): Promise<never> {
    return Promise.reject(new TypeError("An exchange cannot clear its session. Use memory.clearSession."));
  }
}

/**
 * Without a `sessionId`, a new session is started, and `getSessionId` gives its id.
 *
 * @example
 * await run(agent, text, { session: new MemorySession(memory, { sessionId, customerId }) });
 */
export class MemorySession implements Session {
  readonly #memory: MemoryClient;
  readonly #input: OpenInput;
  #madeIds = new WeakMap<object, string>();
  #repeats = new Repeats();
  #chat?: Promise<Chat>;

  constructor(memory: MemoryClient, input: OpenInput = {}) {
    this.#memory = memory;
    this.#input = input;
  }

  async getSessionId(): Promise<string> {
    return (await this.#open()).sessionId;
  }

  /** The summary and the newest turns, as a model accepts them. `limit` keeps only the newest items. */
  async getItems(limit = Infinity): Promise<AgentInputItem[]> {
    return newestItemsOf((await (await this.#open()).load()).context, limit);
  }

  /** The same call again stores nothing twice: items are known by their ids, or by being the same objects. */
  async addItems(items: AgentInputItem[]): Promise<void> {
    for (const group of groupsOf(this.#repeats.without(items))) {
      await this.#add(this.#idOf(group), turnsOfAgentItems(group));
      this.#repeats.remember(group);
    }
  }

  /** Without this, the runner would clear the session to make way for a model's compaction of it. */
  replaceHistoryWithCompaction(items: AgentInputItem[]): Promise<void> {
    return this.addItems(items);
  }

  /** It is a rewind, and so is refused during a handoff or an outage, and for a person's reply. */
  async popItem(): Promise<AgentInputItem | undefined> {
    const context = await this.#loadOrFail();
    const fromTurnId = (windowOf(context) as ChatTurn[]).at(-1)?.id;
    if (!fromTurnId) return undefined;
    const items = lastAgentItemsOf(context) as AgentInputItem[];
    await this.#memory.rewindSession({ sessionId: await this.getSessionId(), fromTurnId });
    this.#forgetItems();
    // A turn can hold several items, such as parallel calls, of which all but the last go back.
    const left = items.slice(0, -1);
    if (!left.every(isReasoningPart)) await this.#add(randomUUID(), turnsOfAgentItems(left));
    return items.at(-1) ?? this.popItem();
  }

  async clearSession(): Promise<void> {
    await this.#loadOrFail();
    await this.#memory.clearSession({ sessionId: await this.getSessionId() });
    this.#forgetItems();
  }

  async #add(id: string, turns: TurnDraft[]): Promise<void> {
    const [first, ...answer] = turns;
    if (first?.role !== "USER") return this.#addOneByOne(id, turns);
    const exchange = await (await this.#open()).beginWith(withinLimit({ ...first, responseId: id }));
    const unsaved = unsavedIn(answer, exchange);
    if (unsaved.length > 0) await exchange.save(unsaved);
  }

  /** For an answer that comes without its message, as that of a streamed or a resumed run does. */
  async #addOneByOne(id: string, turns: TurnDraft[]): Promise<void> {
    const chat = await this.#open();
    const seen = turns.some(({ native }) => hasReasoning(native))
      ? new Seen((await chat.load()).context)
      : undefined;
    let mustStop = false;
    for (const [at, draft] of turns.entries()) {
      const turn = { ...draft, responseId: `${id}:${at}` };
      const onRecord = isToolWork(turn) && { evenIfHandedOff: true };
      const { context, withAgent } = await chat.beginWith({ ...(seen?.marked(turn) ?? turn), ...onRecord });
      seen?.add(
        turn,
        windowOf(context).find(({ responseId }) => responseId === turn.responseId),
      );
      mustStop ||= withAgent && Boolean(turn.toolCalls);
    }
    if (mustStop) throw new MemoryError(HANDED_OFF);
  }

  /** The runner gives a customer's message no id, so it is known by the ids in its answer, in any process. */
  #idOf(group: Items): string {
    const [first] = group;
    const isNamed = identityOf({ id: first.id }).hasId;
    if (isNamed && "role" in first && first.role === "user") return first.id as string;
    const { digest, hasId } = identityOf(group);
    if (hasId) return digest;
    const id = this.#madeIds.get(first) ?? randomUUID();
    this.#madeIds.set(first, id);
    return id;
  }

  /** What was removed may be added again. */
  #forgetItems(): void {
    this.#repeats = new Repeats();
    this.#madeIds = new WeakMap();
  }

  /** Starts the session if it is missing, and refuses another customer's. */
  async #loadOrFail(): Promise<ChatContext> {
    const { context, degraded } = await (await this.#open()).load();
    if (!degraded) return context;
    throw new MemoryError({ type: "Unavailable", message: "The session cannot be reached. Try again." });
  }

  #open(): Promise<Chat> {
    return (this.#chat ??= this.#memory.open(this.#input).catch((error: unknown) => {
      this.#chat = undefined;
      throw error;
    }));
  }
}
