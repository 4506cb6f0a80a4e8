// Each way to keep a history, playing recorded exchanges as if a model had given their answers.

import { randomUUID } from "node:crypto";
import type { LocalOutputs } from "../../../cli/local-stack.js";
import { MemoryClient } from "../../../dist/esm/client.js";
import type { Message } from "../../support/conversations.js";
import { DEFAULT, SLIDING, WHOLE } from "../results.js";
import type { Peer } from "../stores/store.js";
import type { Turn } from "../turns.js";
import type { Prompt } from "./billing.js";
import type { Exchange } from "./samples.js";

export interface Player {
  /** Gives the history in the prompt of each model call. */
  play(exchange: Exchange): Promise<Prompt[]>;
  /** Only stores the exchanges. A side without it plays every one. */
  skip?(exchanges: Exchange[]): Promise<unknown>;
}

export interface Side {
  readonly name: string;
  open(): Promise<Player>;
}

const promptsFor = (history: Message[], { question, answer }: Exchange) =>
  answer.flatMap(({ role }, at) =>
    role === "assistant" ? [[...history, question, ...answer.slice(0, at)]] : [],
  );

/** Every message so far, from no store at all. */
export const wholeHistory: Side = {
  name: WHOLE,
  async open() {
    const history: Message[] = [];
    return {
      async play(exchange) {
        const prompts = promptsFor(history, exchange);
        history.push(exchange.question, ...exchange.answer);
        return prompts;
      },
    };
  },
};

/** A signed-in customer's chat, opened for each message as the README does. */
export function ourSide(outputs: LocalOutputs, window?: "sliding"): Side {
  // A busy machine must not turn into an outage.
  const memory = new MemoryClient({ outputs, metrics: false, deadlineMs: 60_000 });
  return {
    name: window ? SLIDING : DEFAULT,
    async open() {
      const session = { sessionId: randomUUID(), customerId: randomUUID(), window };
      return {
        async play({ question, answer }) {
          const chat = await memory.open(session);
          const exchange = await chat.begin({ messageId: randomUUID(), text: question.content });
          const prompts = [];
          for (const message of answer) {
            if (message.role === "assistant") prompts.push(exchange.toOpenAI());
            const saved = await exchange.save(message);
            if (exchange.degraded || saved !== "stored") throw new Error("The exchange met an outage.");
          }
          return prompts;
        },
      };
    },
  };
}

/** A peer stores an answer as one message, whose text is JSON if the answer holds tool work that the peer keeps. */
export function peerSide(peer: Peer): Side {
  return {
    name: peer.name,
    async open() {
      const conversation = await peer.open();
      const toolWork = new Map<string, Message[]>();
      const turnsOf = ({ question, answer }: Exchange): [Turn, Turn] => {
        const hasToolWork = peer.keepsToolWork && answer.length > 1;
        const reply = answer.findLast(({ role }) => role === "assistant")?.content ?? "";
        const text = hasToolWork ? JSON.stringify(answer) : reply;
        if (hasToolWork) toolWork.set(text, answer);
        return [
          { id: randomUUID(), role: "user", text: question.content ?? "" },
          { id: randomUUID(), role: "assistant", text },
        ];
      };
      return {
        async play(exchange) {
          const loaded = peer.turnsIn(await conversation.exchange(...turnsOf(exchange)));
          const history = loaded.flatMap(({ role, text }) => toolWork.get(text) ?? [{ role, content: text }]);
          return promptsFor(history, exchange);
        },
        skip: (exchanges) => conversation.appendAll(exchanges.flatMap(turnsOf)),
      };
    },
  };
}
