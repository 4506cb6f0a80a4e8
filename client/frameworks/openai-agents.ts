// `manga-memory/openai-agents`: a session for the runner of OpenAI's Agents SDK.

import type { AgentInputItem, Session } from "@openai/agents";
import { agentItemsOf, isInputItem, turnsOfAgentItems } from "../prompt/agents.js";
import { Repeats } from "../prompt/repeats.js";
import type { Exchange } from "../index.js";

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
    const items = agentItemsOf(this.#exchange.context) as AgentInputItem[];
    return Promise.resolve(items.slice(Math.max(0, items.length - limit)));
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
