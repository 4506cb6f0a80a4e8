import {
  type ConverseOptions,
  type ConverseRequest,
  type ConverseToolConfig,
  type OpenAIMessage,
  type PromptOptions,
  type Reply,
  toConverse,
  toOpenAI,
  type TurnDraft,
  turnsOfReply,
} from "../formats/index.js";
import type { CallOptions } from "../options.js";
import { redacted } from "../redact.js";
import { checkTurn } from "./checks.js";
import { loadedFrom, timeAfter, withTurn } from "./contexts.js";
import type { SessionGateway, Load } from "./gateway.js";
import { type Answer, finalReplyOf, replyId } from "./replies.js";
import type { ChatContext, ContextSource, DatedTurn, Loaded, Saved } from "./types.js";

interface Opening extends Load {
  readonly messageId: string;
  readonly answer: Answer;
  readonly begunAt: string;
}

/** A customer's message, the context for its answer, and the means to save that answer. */
export class Exchange implements Loaded {
  readonly source: ContextSource;
  readonly degraded: boolean;
  readonly notice?: string;
  /** What became of the customer's message. */
  readonly saved: Saved;
  /** A person has the conversation, so the bot must not answer. In an outage, as last seen. */
  readonly withAgent: boolean;
  /** The final reply, if this message has been answered before. */
  readonly previousReply?: string;

  // Private to the language, so that logging an exchange prints neither the context nor credentials.
  readonly #gateway: SessionGateway;
  readonly #opening: Opening;
  #context: ChatContext;
  #answerLength: number;
  /** Once one turn is queued the rest follow it, so that none is stored while its question is dropped. */
  #isQueueing: boolean;
  #lastSave: Promise<unknown> = Promise.resolve();

  constructor(gateway: SessionGateway, opening: Opening) {
    const { source, context, appended, answer } = opening;
    ({ source: this.source, degraded: this.degraded, notice: this.notice } = loadedFrom(source, context));
    this.saved = appended ? "stored" : "queued";
    this.withAgent = (appended ?? context.session)?.status === "CLAIMED";
    this.previousReply = finalReplyOf(answer);
    this.#gateway = gateway;
    this.#opening = opening;
    this.#context = context;
    this.#answerLength = answer.length;
    this.#isQueueing = !appended;
  }

  /** It ends with the message, and grows with each `save`. */
  get context(): ChatContext {
    return this.#context;
  }

  /**
   * How many turns of the answer are saved, by any process.
   * @internal
   */
  get answerLength(): number {
    return this.#answerLength;
  }

  toConverse<Tools extends ConverseToolConfig = never>(
    options?: ConverseOptions<Tools>,
  ): ConverseRequest<NoInfer<Tools>> {
    return toConverse(this.#context, options);
  }

  toOpenAI(options?: PromptOptions): OpenAIMessage[] {
    return toOpenAI(this.#context, options);
  }

  /** Call it once for each reply, tool call or result. After an error, the same call again is safe. */
  save(reply: Reply, { signal }: CallOptions = {}): Promise<Saved> {
    const saving = this.#lastSave.then(() => this.#saveAll(turnsOfReply(reply), signal));
    this.#lastSave = saving.catch(() => undefined);
    return saving;
  }

  async #saveAll(drafts: TurnDraft[], signal?: AbortSignal): Promise<Saved> {
    const { services, session } = this.#gateway;
    const turns = await Promise.all(
      drafts.map(({ role, content, toolCalls, toolCallId, isError, author }, index) => {
        const responseId = replyId(this.#opening.messageId, this.#answerLength + index + 1);
        return redacted(
          { responseId, role, content, toolCalls, toolCallId, isError, author },
          services.redact,
        );
      }),
    );
    turns.forEach(checkTurn);

    for (const turn of turns) await this.#saveOne({ ...turn, createdAt: timeAfter(this.#context) }, signal);
    this.#answerLength += turns.length;
    await services.cache.write(session, { context: this.#context, loadedAt: this.#opening.loadedAt });
    return this.#isQueueing ? "queued" : "stored";
  }

  #saveOne(turn: DatedTurn, signal?: AbortSignal): Promise<void> {
    return this.#gateway.run("save", signal, async (job) => {
      const message = { turn, begunAt: this.#opening.begunAt, expiresAt: this.#context.session?.expiresAt };
      const direct = this.#isQueueing ? undefined : await this.#gateway.append(job, turn);
      const stored = direct ?? (await this.#gateway.enqueue(job, message));
      this.#isQueueing ||= !stored;
      this.#context = withTurn(this.#context, stored?.turn ?? turn);
    });
  }
}
