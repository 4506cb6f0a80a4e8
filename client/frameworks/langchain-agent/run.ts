// One run of a LangChain agent as an exchange: which of its messages are saved, and what its model is sent.

import { randomUUID } from "node:crypto";
import { AIMessage, type BaseMessage, type SystemMessage, ToolMessage } from "@langchain/core/messages";
import { textDraft } from "../../prompt/drafts.js";
import { turnsOfMessage } from "../../prompt/langchain-reply.js";
import { messagesOf } from "../../prompt/langchain.js";
import { normalize } from "../../prompt/normalize.js";
import { textsOf } from "../../prompt/system.js";
import type { Chat, Exchange, TurnDraft } from "../../index.js";
import { withinLimit } from "./question.js";

/** In a reply's `response_metadata.memory`. */
interface Label {
  /** How many turns of the answer were saved before this reply. */
  readonly position: number;
  readonly withAgent: boolean;
  readonly notice?: string;
}

/** The name that LangChain puts on the replies of an agent that has none. */
const DEFAULT_NAME = "model";

/** The customer's newest messages, and what the agent has added since. */
export function lastExchangeIn(messages: BaseMessage[]): { questions: BaseMessage[]; answer: BaseMessage[] } {
  const spoken = messages.filter(({ type }) => type !== "system");
  const end = spoken.findLastIndex(({ type }) => type === "human") + 1;
  const start = spoken.findLastIndex(({ type }, at) => at < end && type !== "human") + 1;
  return { questions: spoken.slice(start, end), answer: spoken.slice(end) };
}

function labelOf(message: BaseMessage | undefined): Label | undefined {
  const metadata: unknown = message?.response_metadata;
  return (metadata as { memory?: Label } | undefined)?.memory;
}

/** Without what LangChain and the label have added, a plain reply or result stores nothing extra. */
function withoutBookkeeping(message: BaseMessage): BaseMessage {
  if (ToolMessage.isInstance(message)) {
    const { content, tool_call_id, name, status, additional_kwargs } = message;
    const { versions, ...metadata } = message.metadata ?? {};
    const artifact: unknown = message.artifact;
    const fields = { content, tool_call_id, name, status, additional_kwargs, artifact, metadata };
    return new ToolMessage(fields);
  }
  if (!AIMessage.isInstance(message)) return message;
  const { id, name, content, tool_calls, invalid_tool_calls, additional_kwargs } = message;
  const { memory, ...response_metadata } = message.response_metadata;
  const fields = { id, content, tool_calls, invalid_tool_calls, additional_kwargs, response_metadata };
  return new AIMessage({ ...fields, name: name === DEFAULT_NAME ? undefined : name });
}

/** For a run that a checkpointer has brought back. All that came before a model call was saved by then. */
function countSaved(answer: BaseMessage[], { answerLength }: Exchange): number {
  const last = answer.findLastIndex(({ type }) => type === "ai");
  return Math.max(last, 0) + answerLength - (labelOf(answer[last])?.position ?? answerLength);
}

export class AgentRun {
  readonly exchange: Exchange;
  /** How many messages of the run's answer are saved. */
  #saved: number;
  /** The run has made no answer of its own, as none was needed. */
  readonly #isSilent: boolean;
  #lastSave = Promise.resolve();

  private constructor(exchange: Exchange, answer: BaseMessage[]) {
    this.exchange = exchange;
    this.#saved = countSaved(answer, exchange);
    this.#isSilent = exchange.previousReply !== undefined || (!exchange.needsAnswer && answer.length === 0);
  }

  static async begin(chat: Chat, questions: BaseMessage[], answer: BaseMessage[]): Promise<AgentRun> {
    let run: AgentRun | undefined;
    for (const message of questions) {
      const [question] = turnsOfMessage(message) as [TurnDraft];
      const responseId = (message.id ??= randomUUID());
      run = new AgentRun(await chat.beginWith({ ...withinLimit(question), responseId }), answer);
    }
    if (!run) throw new TypeError("Invoke the agent with the customer's new message, as a human message.");
    return run;
  }

  /** Instructions go in one message, since some models take no second. */
  prompt(
    own: SystemMessage,
    given: BaseMessage[],
  ): { systemMessage: SystemMessage; messages: BaseMessage[] } {
    const { context } = this.exchange;
    const system = given.filter(({ type }) => type === "system").map(({ text }) => text);
    const { instructions, steps } = normalize(context, { format: "langchain", system });
    const more = textsOf(instructions).join("\n\n");
    return {
      systemMessage: more === "" ? own : own.concat(own.text === "" ? more : `\n\n${more}`),
      messages: messagesOf({ instructions: [], steps }),
    };
  }

  labelled(reply: BaseMessage): BaseMessage {
    const { answerLength: position, withAgent, notice } = this.exchange;
    const memory: Label = { position, withAgent, notice };
    return Object.assign(reply, { response_metadata: { ...reply.response_metadata, memory } });
  }

  /** Saves the calls and results that are new. */
  async saveSteps(messages: BaseMessage[]): Promise<void> {
    const { answer } = lastExchangeIn(messages);
    const last = answer.at(-1);
    const endsInReply = AIMessage.isInstance(last) && !last.tool_calls?.length;
    await this.#save(endsInReply ? answer.slice(0, -1) : answer, []);
  }

  async saveReply(messages: BaseMessage[], shown: boolean | undefined): Promise<void> {
    const { answer } = lastExchangeIn(messages);
    const last = answer.at(-1);
    // The result of a tool with `returnDirect` is the reply.
    const direct = ToolMessage.isInstance(last) && last.status !== "error" ? [textDraft(last.text)] : [];
    await this.#save(answer, direct, shown);
  }

  /** In turn, since LangChain runs two hooks at once after a structured response that it asked for again. */
  #save(answer: BaseMessage[], more: TurnDraft[], shown?: boolean): Promise<void> {
    const saving = this.#lastSave.then(() => this.#saveNew(answer, more, shown));
    this.#lastSave = saving.catch(() => undefined);
    return saving;
  }

  async #saveNew(answer: BaseMessage[], more: TurnDraft[], shown?: boolean): Promise<void> {
    if (answer.length < this.#saved) return;
    const turns = [...answer.slice(this.#saved).map(withoutBookkeeping).flatMap(turnsOfMessage), ...more];
    if (this.#isSilent || turns.length === 0) return;
    await this.exchange.save(turns, { shown });
    this.#saved = answer.length;
  }
}
