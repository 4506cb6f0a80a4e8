import { isDeepStrictEqual } from "node:util";
import PQueue from "p-queue";
import type { Attachment, UsageInput } from "../../model/api.js";
import { toAttachment } from "../../model/attachments.js";
import { isGiven } from "../../model/values.js";
import { filesOf } from "../attachments/held.js";
import { ANOTHER_ANSWER, ArgumentError, isBadRequest, isLost, lossIn, MemoryError } from "../errors.js";
import { finalReplyIn } from "../exchange/answer.js";
import { type OpenCall, openCallsIn } from "../exchange/floor.js";
import { textToSend } from "../exchange/notice.js";
import { closing, contextForSave, lastIds, queuedBefore } from "../exchange/saving.js";
import { answerOf, type ExchangeState } from "../exchange/state.js";
import type { ChatContext, ChatTurn, ContextSource, Saved } from "../exchange/types.js";
import { untriedFiles } from "../exchange/unanswered.js";
import type { CallOptions } from "../options.js";
import {
  type AnthropicOptions,
  type AnthropicRequest,
  type ConverseOptions,
  type ConverseRequest,
  type ConverseToolConfig,
  type OpenAIMessage,
  prepareReply,
  type PromptOptions,
  type Reply,
  type ResponsesRequest,
  STAND_INS,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
  type TurnDraft,
  withHeld,
} from "../prompt/index.js";
import { type Link, step } from "./link.js";
import { type ConverseStream, savingStream } from "./save-stream.js";
import { mark, write } from "./save.js";
import type { Loaded, SaveOptions } from "./types.js";

/** A customer's message, the context for its answer, and the means to save that answer. */
export class Exchange implements Loaded {
  readonly sessionId: string;
  readonly messageId: string;
  readonly source: ContextSource;
  readonly degraded: boolean;
  /** It can also appear after a save, if the session expired while the model was writing. */
  notice?: string;
  /** What became of the customer's message. */
  readonly saved: Saved;
  /** The session is new, or has just taken the place of one that expired. */
  readonly startedSession: boolean;
  /** A person has the conversation, so the bot must not answer. In an outage, as last seen. */
  readonly withAgent: boolean;
  /** The final reply, if this message has been answered before. */
  readonly previousReply?: string;
  /**
   * False if a person has the conversation or has replied since the message, if the message has a final reply,
   * or if another message has the floor, since its answer covers both. It is judged once, at `begin`.
   */
  readonly needsAnswer: boolean;

  // Private to the language, so that logging an exchange prints neither the context nor credentials.
  readonly #link: Link;
  readonly #changes = new PQueue({ concurrency: 1 });
  #state: ExchangeState;
  /** The model that the latest prompt was for. Converse's response does not name it. */
  #model?: string;

  constructor(link: Link, state: ExchangeState) {
    this.#link = link;
    this.#state = state;
    this.sessionId = state.session.sessionId;
    this.messageId = state.message.responseId;
    this.source = state.source;
    this.degraded = state.degraded;
    this.notice = state.notice;
    this.saved = state.saved;
    this.startedSession = state.startedSession;
    this.withAgent = state.withAgent;
    this.previousReply = state.previousReply;
    this.needsAnswer = state.needsAnswer;
  }

  /** It holds the message and all of its answer so far, whatever the window's limits, and grows with each `save`. */
  get context(): ChatContext {
    return withHeld(this.#state.context, this.#state.memo);
  }

  /** The final reply, once this exchange has saved one. If a content filter stopped it, a short apology. */
  get reply(): string | undefined {
    const final = finalReplyIn(this.answer);
    return final?.answerId === this.#state.answerId ? textToSend(final) : undefined;
  }

  /** The files of the message and of its answer so far that are not stored. Only this exchange's prompts show them. */
  get filesNotKept(): Attachment[] {
    const files = [this.#state.message, ...this.answer].flatMap(filesOf);
    return files.filter(({ notKept }) => notKept).map(toAttachment);
  }

  /**
   * The turns of the answer so far, from any process.
   * @internal
   */
  get answer(): ChatTurn[] {
    return answerOf(this.#state);
  }

  /**
   * The answer's calls that have no result.
   * @internal
   */
  get openCalls(): OpenCall[] {
    return openCallsIn(this.answer);
  }

  /**
   * All that the exchange knows, as JSON can hold it. It is message text, and any process can go on from it.
   * @internal
   */
  get state(): ExchangeState {
    return this.#state;
  }

  toConverse<Tools extends ConverseToolConfig = never, Id extends string | undefined = undefined>(
    options?: ConverseOptions<Tools, Id>,
  ): ConverseRequest<NoInfer<Tools>, NoInfer<Id>> {
    this.#model = options?.modelId;
    return toConverse(this.context, options);
  }

  toOpenAI(options?: PromptOptions): OpenAIMessage[] {
    return toOpenAI(this.context, options);
  }

  toAnthropic(options?: AnthropicOptions): AnthropicRequest {
    return toAnthropic(this.context, options);
  }

  toResponses(options?: PromptOptions): ResponsesRequest {
    return toResponses(this.context, options);
  }

  /**
   * Call it for each reply, tool call or result, or for a list of them, and save a call before its tool runs.
   * What this exchange has saved already is left out, so the list may grow from call to call. After an error, the
   * same call again is safe. After `Overtaken`, `HandedOff` or `ResponseIdConflict`, send and run nothing more.
   */
  save(reply: Reply, options: SaveOptions = {}): Promise<Saved> {
    return this.#changes.add(() => this.#save(reply, options));
  }

  /**
   * Passes on the events of Bedrock's ConverseStream, and saves what they add up to before it gives `messageStop`.
   * After an abort, an error or a `break`, it saves what came as a partial reply.
   */
  saveStream<Event>(
    stream: ConverseStream<Event>,
    { metadata }: Pick<SaveOptions, "metadata"> = {},
  ): AsyncGenerator<Event, void> {
    return savingStream(stream, (reply, options) => this.save(reply, { ...options, metadata }));
  }

  /** Says that saved calls wait for an approval or for the browser, so that no other message waits for them. */
  defer(callIds: readonly string[]): Promise<void> {
    return this.#changes.add(async () => {
      for (const turn of this.answer) {
        const ids = (turn.toolCalls ?? []).map(({ id }) => id).filter((id) => callIds.includes(id));
        const pausedCalls = [...new Set([...(turn.pausedCalls ?? []), ...ids])];
        if (ids.length > 0) this.#state = await mark(this.#link, this.#state, turn, { pausedCalls });
      }
    });
  }

  /**
   * For the latest of the model's turns, if that had to be saved before its usage was known. It never throws.
   * @internal
   */
  noteUsage(usage: UsageInput): Promise<void> {
    return this.#changes.add(async () => {
      this.#link.metrics.usage(usage);
      const turn = this.answer.findLast(({ role }) => role === "ASSISTANT");
      // A figure is not worth a customer's answer.
      if (turn) this.#state = await mark(this.#link, this.#state, turn, { usage }).catch(() => this.#state);
    });
  }

  /** Call it before deferred calls run. It throws as `save` does, and for a call that was approved before. */
  approve(callIds: readonly string[], options: CallOptions = {}): Promise<void> {
    return this.#changes.add(async () => {
      const waiting = this.openCalls.filter(({ startedBy }) => !startedBy.approval).map(({ id }) => id);
      if (!callIds.every((id) => waiting.includes(id))) throw new MemoryError(ANOTHER_ANSWER);
      const approval = { role: "TOOL", approval: true, content: STAND_INS.approved } as const;
      const approvals = callIds.map((toolCallId) => ({ ...approval, toolCallId }));
      await this.#write(approvals, options);
    });
  }

  /** After a model has refused the prompt: later prompts name its new files, and no longer hold them. */
  refuseFiles(): Promise<void> {
    return this.#changes.add(async () => {
      for (const { turn, refusedFiles } of untriedFiles(this.#state.context))
        this.#state = await mark(this.#link, this.#state, turn, { refusedFiles });
    });
  }

  /**
   * Tidies up after an answer has failed with `error`, and never throws. Calls that were left open are closed,
   * so that nobody waits for them. A provider's HTTP 400 leads to `refuseFiles`.
   */
  async fail(error: unknown): Promise<void> {
    const tidy = async (): Promise<void> => {
      const { shownText } = this.#state;
      // During a claim the results are stored, and their save still throws.
      await this.#write(closing(this.#state), {}).catch(() => undefined);
      if (shownText) await this.#save(shownText, { partial: true });
    };
    // After a lost race, the next place is the other answer's.
    const hasPlace = lossIn(error)?.reason !== "ANOTHER_ANSWER";
    await Promise.allSettled([
      isBadRequest(error) && this.refuseFiles(),
      hasPlace && this.#changes.add(tidy),
    ]);
  }

  /**
   * Notes text that has been streamed to the customer. The next save counts as shown.
   * @internal
   */
  show(text: string): void {
    void this.#changes.add(() => {
      this.#state = { ...this.#state, shownText: (this.#state.shownText ?? "") + text };
    });
  }

  /**
   * Saves what `respond` returned, or else what it showed, unless it has saved a final reply itself.
   * @internal
   */
  finish(returned: Reply | undefined, { signal }: CallOptions): Promise<void> {
    return this.#changes.add(async () => {
      const { lastSaved, shownText } = this.#state;
      // `(exchange) => exchange.save(…)` returns the word "stored", which is no reply.
      const reply = returned === undefined || returned === lastSaved?.saved ? shownText : returned;
      if (reply !== undefined && this.reply === undefined) await this.#save(reply, { signal });
    });
  }

  async #save(
    reply: Reply,
    { metadata, partial, model = this.#model, ...options }: SaveOptions,
  ): Promise<Saved> {
    const { memo, lastSaved, shownText } = this.#state;
    const reading = { redact: this.#link.redact, metadata, partial, model };
    const prepared = await prepareReply(reply, contextForSave(this.#state), memo, reading);
    if (prepared.turns.length === 0 && lastSaved) {
      if (!isGiven(metadata) || isDeepStrictEqual(metadata, lastSaved.metadata)) return lastSaved.saved;
      throw new ArgumentError("The reply is saved already. Give its metadata to the save that stores it.");
    }
    const shown = Boolean(options.shown) || Boolean(shownText) || prepared.isCutOff;
    await this.#write(prepared.turns, { ...options, shown });
    const saved = queuedBefore(this.#state).length > 0 ? "queued" : "stored";
    const ids = lastIds(this.#state, prepared.turns.length);
    this.#state = { ...this.#state, memo: prepared.memoAfter(ids), lastSaved: { saved, metadata } };
    return saved;
  }

  async #write(drafts: TurnDraft[], { shown = false, ...options }: SaveOptions): Promise<void> {
    if (drafts.length === 0) return;
    await step(this.#link, "save", options, async (link) => {
      const { state, error } = await write(link, this.#state, drafts, shown);
      const isOnRecord = shown && (!error || isLost(error));
      this.#state = isOnRecord ? { ...state, shownText: undefined } : state;
      this.notice = state.notice;
      if (error) throw error;
    });
  }
}
