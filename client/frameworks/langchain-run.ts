// One run of a LangChain agent as an exchange: which of its messages are saved, and what its model is sent.

import { randomUUID } from "node:crypto";
import { AIMessage, type BaseMessage, type SystemMessage, ToolMessage } from "@langchain/core/messages";
import { type Chat, type Exchange, isLost, isMemoryError, type TurnDraft } from "../index.js";
import { textDraft } from "../prompt/index.js";
import { turnsOfMessage } from "../prompt/providers/langchain/read.js";
import { toLangChain } from "../prompt/providers/langchain/write.js";
import { withinLimit } from "./shared.js";

/** In a reply's `response_metadata.memory`. */
export interface ReplyLabel {
  /** The reply is the one that this message had before, so do not post it again. */
  readonly isRepeat: boolean;
  readonly withAgent: boolean;
  readonly notice?: string;
  /** How many turns of the answer were saved before this reply. */
  readonly position: number;
}

export interface ModelName {
  readonly provider: string;
  readonly modelId?: string;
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

function labelOf(message: BaseMessage | undefined): ReplyLabel | undefined {
  const metadata: unknown = message?.response_metadata;
  return (metadata as { memory?: ReplyLabel } | undefined)?.memory;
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
  const { id, name, content, tool_calls, invalid_tool_calls, additional_kwargs, usage_metadata } = message;
  const { memory, ...response_metadata } = message.response_metadata;
  const fields = { id, content, tool_calls, invalid_tool_calls, additional_kwargs, response_metadata };
  return new AIMessage({ ...fields, usage_metadata, name: name === DEFAULT_NAME ? undefined : name });
}

function lengthOf({ answer }: Exchange): number {
  return answer.filter(({ approval }) => !approval).length;
}

export class AgentRun {
  readonly exchange: Exchange;
  /** If false, a step's results wait for the next model call, since other middleware may still mask them. */
  savesEachResult = false;
  /** The call ids of results that were saved before they reached the agent's state. */
  readonly #savedAhead = new Set<string>();
  /** How many messages of the run's answer are saved. */
  #saved: number;
  /** The run must call no model and no tool, since its answer is not needed, or has been refused. */
  #isSilent: boolean;
  #withAgent: boolean;
  #saving?: Promise<void>;
  /** The model that the latest prompt was for. Some replies do not name it. */
  #model?: string;

  private constructor(exchange: Exchange, answer: BaseMessage[]) {
    this.exchange = exchange;
    // A checkpointer may have brought the run back. All that came before a model call was saved by then.
    const last = answer.findLastIndex(({ type }) => type === "ai");
    this.#saved =
      Math.max(last, 0) + lengthOf(exchange) - (labelOf(answer[last])?.position ?? lengthOf(exchange));
    this.#isSilent = !exchange.needsAnswer;
    this.#withAgent = exchange.withAgent;
  }

  static async begin(chat: Chat, questions: BaseMessage[], answer: BaseMessage[]): Promise<AgentRun> {
    let exchange: Exchange | undefined;
    for (const message of questions) {
      const [question] = turnsOfMessage(message) as [TurnDraft];
      const responseId = (message.id ??= randomUUID());
      exchange = await chat.beginWith({ ...withinLimit(question), responseId });
    }
    if (!exchange)
      throw new TypeError("Invoke the agent with the customer's new message, as a human message.");
    return new AgentRun(exchange, answer);
  }

  get isSilent(): boolean {
    return this.#isSilent;
  }

  /** Instructions go in one message, since some models take no second. */
  prompt(
    own: SystemMessage,
    given: BaseMessage[],
    model: ModelName,
  ): { systemMessage: SystemMessage; messages: BaseMessage[] } {
    this.#model = model.modelId;
    const notes = given.filter(({ type }) => type === "system").map(({ text }) => text);
    const { system, messages } = toLangChain(this.exchange.context, { system: notes, model });
    return {
      systemMessage: system === "" ? own : own.concat(own.text === "" ? system : `\n\n${system}`),
      messages,
    };
  }

  labelled<Reply extends BaseMessage>(reply: Reply): Reply {
    const { notice, previousReply } = this.exchange;
    const isRepeat = previousReply !== undefined;
    const memory: ReplyLabel = {
      isRepeat,
      withAgent: this.#withAgent,
      notice,
      position: lengthOf(this.exchange),
    };
    Object.assign(reply, { response_metadata: { ...reply.response_metadata, memory } });
    return reply;
  }

  /** What a silent run gives. With the `id` of a message that was refused, it takes that one's place. */
  silence(id?: string): AIMessage {
    return this.labelled(new AIMessage({ id, content: this.exchange.previousReply ?? "" }));
  }

  /** Saves the calls and results that are new. */
  async saveSteps(messages: BaseMessage[], shown?: boolean): Promise<void> {
    const { answer } = lastExchangeIn(messages);
    const last = answer.at(-1);
    const endsInReply = AIMessage.isInstance(last) && !last.tool_calls?.length;
    await this.#save(endsInReply ? answer.slice(0, -1) : answer, [], shown);
  }

  async saveResult(result: ToolMessage): Promise<void> {
    this.#savedAhead.add(result.tool_call_id);
    await this.attempt(this.exchange.save(turnsOfMessage(withoutBookkeeping(result))));
  }

  async saveReply(messages: BaseMessage[], shown: boolean | undefined): Promise<void> {
    const { answer } = lastExchangeIn(messages);
    const last = answer.at(-1);
    // The result of a tool with `returnDirect` is the reply.
    const direct = ToolMessage.isInstance(last) && last.status !== "error" ? [textDraft(last.text)] : [];
    await this.#save(answer, direct, shown);
    // Another delivery of the message may have stored the same words first, and posts them.
    this.#isSilent ||= this.exchange.reply === undefined;
  }

  /** A refusal silences the run. */
  async attempt(work: Promise<unknown>): Promise<void> {
    try {
      await work;
    } catch (error) {
      await this.exchange.fail(error);
      if (!isLost(error)) throw error;
      this.#isSilent = true;
      this.#withAgent ||= isMemoryError(error, "HandedOff");
    }
  }

  async #save(answer: BaseMessage[], more: TurnDraft[], shown?: boolean): Promise<void> {
    if (!this.#isSilent && answer.length >= this.#saved) {
      const unsaved = answer
        .slice(this.#saved)
        .filter(
          (message) => !(ToolMessage.isInstance(message) && this.#savedAhead.delete(message.tool_call_id)),
        );
      const turns = [...unsaved.map(withoutBookkeeping).flatMap(turnsOfMessage), ...more];
      this.#saved = answer.length;
      if (turns.length > 0)
        this.#saving = this.attempt(this.exchange.save(turns, { shown, model: this.#model }));
    }
    // It may be another hook's: LangChain runs two at once after a structured response that it asked for again.
    await this.#saving;
  }
}
