import { isDeepStrictEqual } from "node:util";
import type { Attachment } from "../../model/api.js";
import { toAttachment } from "../../model/attachments.js";
import { turnFields } from "../../model/turn-fields.js";
import { givenOnly, isGiven } from "../../model/values.js";
import { filesOf } from "../attachments/held.js";
import { checkJson } from "../checks.js";
import {
  type AnthropicOptions,
  type AnthropicRequest,
  type ConverseOptions,
  type ConverseRequest,
  type ConverseToolConfig,
  type OpenAIMessage,
  type PromptOptions,
  type Reply,
  type ResponsesRequest,
  storable,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
  type TurnDraft,
  turnsOfReply,
} from "../prompt/index.js";
import { hasReasoning, isCutOff } from "../prompt/native.js";
import { unmatchedOpening } from "../prompt/opening.js";
import { Repeats } from "../prompt/repeats.js";
import { isKeptWhole } from "../prompt/seen.js";
import type { CallOptions } from "../options.js";
import type { Redact } from "../redact.js";
import { AnswerWriter } from "./answer.js";
import type { SessionGateway } from "./gateway.js";
import { type Begun, loadedFrom } from "./outcomes.js";
import { answerIn, isFinal } from "./replies.js";
import { type ConverseStream, savingStream } from "./save-stream.js";
import type { ChatContext, ContextSource, Loaded, Saved } from "./types.js";

export interface SaveOptions extends CallOptions {
  /** Stored on the reply's last turn. */
  readonly metadata?: unknown;
  /** The customer has seen the text already, so it is stored even if a person has taken over meanwhile. */
  readonly shown?: boolean;
  /** The reply was cut off. It counts as shown, and the message still needs its answer. */
  readonly partial?: boolean;
}

/** A draft can be a whole stored turn, whose id and time are not this one's. */
function fieldsIn(draft: TurnDraft): TurnDraft {
  const names: string[] = turnFields().map(({ name }) => name);
  return Object.fromEntries(
    Object.entries(draft).filter(([name, value]) => names.includes(name) && isGiven(value)),
  ) as TurnDraft;
}

/** A customer's message, the context for its answer, and the means to save that answer. */
export class Exchange implements Loaded {
  readonly sessionId: string;
  readonly source: ContextSource;
  readonly degraded: boolean;
  readonly notice?: string;
  /** What became of the customer's message. */
  readonly saved: Saved;
  /** `begin` had to start the session, because it was new or had expired. */
  readonly startedSession: boolean;
  /** A person has the conversation, so the bot must not answer. In an outage, as last seen. */
  readonly withAgent: boolean;
  /** The final reply, if this message has been answered before. */
  readonly previousReply?: string;
  /**
   * False if a person has the conversation or has replied since the message, if the message has a final reply,
   * or if the customer has written again, since that exchange answers both. It is judged once, at `begin`.
   */
  readonly needsAnswer: boolean;

  // Private to the language, so that logging an exchange prints neither the context nor credentials.
  readonly #writer: AnswerWriter;
  readonly #redact: Redact | undefined;
  /** By response id, what may not be stored but must go back to the model, such as a signed block that masking would break. */
  readonly #heldNatives = new Map<string, unknown>();
  readonly #repeats = new Repeats();
  #lastSaved?: { readonly saved: Saved; readonly metadata: unknown };
  /** A turn was masked or cut on its way to the table. */
  #hasAltered = false;
  #lastSave: Promise<unknown> = Promise.resolve();

  constructor(gateway: SessionGateway, redact: Redact | undefined, begun: Begun) {
    const { context, appended, answer, later } = begun;
    const final = isFinal(answer.at(-1)) ? answer.at(-1) : undefined;
    ({ source: this.source, degraded: this.degraded, notice: this.notice } = loadedFrom(begun));
    this.sessionId = gateway.sessionId;
    this.saved = appended ? "stored" : "queued";
    this.startedSession = begun.startedAfter !== undefined;
    this.withAgent = (appended ?? context.session)?.status === "CLAIMED";
    this.previousReply = final?.content ?? undefined;
    this.needsAnswer =
      !this.withAgent && !final && !later.some(({ role }) => role === "USER" || role === "AGENT");
    this.#writer = new AnswerWriter(gateway, begun);
    this.#redact = redact;
  }

  /** It holds the message and all of its answer so far, whatever the window's limits, and grows with each `save`. */
  get context(): ChatContext {
    const { context } = this.#writer;
    if (this.#heldNatives.size === 0) return context;
    const turns = context.turns.map((turn) => ({
      ...turn,
      native: this.#heldNatives.get(turn.responseId) ?? turn.native,
    }));
    return { ...context, turns };
  }

  /** The files of the message and of its answer so far that are not stored. Only this exchange's prompts show them. */
  get filesNotKept(): Attachment[] {
    const { turns, messageId = "" } = this.#writer.context;
    const own = [
      ...turns.filter(({ responseId }) => responseId === messageId),
      ...answerIn(turns, messageId),
    ];
    return own
      .flatMap(filesOf)
      .filter(({ notKept }) => notKept)
      .map(toAttachment);
  }

  /**
   * How many turns of the answer are saved, by any process.
   * @internal
   */
  get answerLength(): number {
    return this.#writer.length;
  }

  toConverse<Tools extends ConverseToolConfig = never>(
    options?: ConverseOptions<Tools>,
  ): ConverseRequest<NoInfer<Tools>> {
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
   * Call it for each reply, tool call or result, or for a list of them. What this exchange has saved already is
   * left out, so the list may grow from call to call. After an error, the same call again is safe.
   */
  save(reply: Reply, options: SaveOptions = {}): Promise<Saved> {
    const saving = this.#lastSave.then(() => this.#saveNew(reply, options));
    this.#lastSave = saving.catch(() => undefined);
    return saving;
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

  async #saveNew(reply: Reply, options: SaveOptions): Promise<Saved> {
    const given = [reply].flat();
    const fresh = this.#repeats.without(given);
    const hasRepeats = fresh.length < given.length;
    if (hasRepeats && fresh.length === 0 && this.#lastSaved) {
      const { saved, metadata } = this.#lastSaved;
      if (!isGiven(options.metadata) || isDeepStrictEqual(options.metadata, metadata)) return saved;
      throw new TypeError("The reply is saved already. Give its metadata to the save that stores it.");
    }
    // Whoever keeps such a list has shown it to the model, so a signature is bound to the turns as they were given.
    const opening = hasRepeats && this.#hasAltered ? unmatchedOpening(this.context) : undefined;
    const drafts = turnsOfReply(fresh).map((draft) =>
      opening && hasReasoning(draft.native) ? { ...draft, opening } : draft,
    );
    const saved = await this.#saveAll(drafts, options);
    this.#repeats.remember(fresh);
    this.#lastSaved = { saved, metadata: options.metadata };
    return saved;
  }

  async #saveAll(drafts: TurnDraft[], { metadata, shown, partial, signal }: SaveOptions): Promise<Saved> {
    const ofLast = givenOnly({ metadata, partial: partial ? true : undefined });
    const whole = drafts.map((draft, index) =>
      fieldsIn(index === drafts.length - 1 ? { ...draft, ...ofLast } : draft),
    );
    whole.forEach(checkJson);
    const prepared = await Promise.all(whole.map((draft) => storable(draft, this.context, this.#redact)));

    const isShown = Boolean(shown) || Boolean(partial) || whole.some(isCutOff);
    const { saved, ids } = await this.#writer.write(
      prepared.map(({ turn }) => turn),
      isShown,
      { signal },
    );
    ids.forEach((id, index) => {
      const held = prepared[index]?.heldNative;
      if (held !== undefined) this.#heldNatives.set(id, held);
    });
    this.#hasAltered ||= whole.some((draft, index) => !isKeptWhole(draft, prepared[index]?.turn ?? draft));
    return saved;
  }
}
