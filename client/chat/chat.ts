import type { Handoff, Session, Turn, Updates } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import {
  checkJson,
  checkMessageId,
  checkNamed,
  checkPatch,
  checkQuery,
  checkRecallTokens,
  checkRespond,
  checkTurn,
  messageOf,
} from "../checks.js";
import { lossIn, MemoryError } from "../errors.js";
import type { NamedTurn, SavedTurn } from "../exchange/types.js";
import type { CustomerAccess, Operations } from "../operations.js";
import type { CallOptions } from "../options.js";
import { Job } from "../outage/job.js";
import { type Reply, storable } from "../prompt/index.js";
import { maskInput } from "../mask.js";
import { watch, type WatchOptions } from "../watch.js";
import { record } from "./arrive.js";
import { begin } from "./begin.js";
import { catchUp, dateRewind } from "./catch-up.js";
import { Exchange } from "./exchange.js";
import { findSession, type Link, owned, startSession, step } from "./link.js";
import { load } from "./load.js";
import type { Answer, BeginInput, Loaded, RecallOptions, UpdatesOptions } from "./types.js";

/** Calls the model, and saves or returns its reply. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a function that only saves returns nothing
export type Respond = (exchange: Exchange) => Reply | void | Promise<Reply | void>;

/** One session, as one customer or guest may use it. It holds no connection, and needs no closing. */
export class Chat {
  readonly sessionId: string;
  readonly #memory: Operations;
  readonly #link: Link;
  /** The page context from `open`, until something has carried it to the session. */
  #unsentPageContext: unknown;

  constructor(memory: Operations, link: Link) {
    this.sessionId = link.session.sessionId;
    this.#memory = memory;
    this.#link = link;
    this.#unsentPageContext = link.session.pageContext;
  }

  /**
   * Saves the customer's message, and calls `respond` if it is this call's to answer. Send `reply` if there is one:
   * through a burst of messages, a redelivery or a takeover, just one call gives it.
   *
   * @example
   * const { reply } = await chat.answer({ messageId, text }, (exchange) =>
   *   bedrock.send(new ConverseCommand(exchange.toConverse({ modelId, system }))),
   * );
   */
  async answer(input: BeginInput, respond: Respond, options: CallOptions = {}): Promise<Answer> {
    checkRespond(respond);
    const exchange = await this.beginWith(messageOf(input), { signal: options.signal });
    let { withAgent } = exchange;
    try {
      if (exchange.needsAnswer) await exchange.finish((await respond(exchange)) ?? undefined, options);
    } catch (error) {
      await exchange.fail(error);
      const loss = lossIn(error);
      if (!loss) throw error;
      withAgent = loss.errorType === "HandedOff";
    }
    const { reply, previousReply, notice } = exchange;
    return { reply, previousReply, withAgent, notice: reply === undefined ? undefined : notice };
  }

  /**
   * The first half of `answer`: saves the message and loads the context, in one request if it has no files.
   * It waits up to `waitMs` for a tool or an upload that is under way. It survives an outage.
   */
  async begin(input: BeginInput, { signal }: CallOptions = {}): Promise<Exchange> {
    return this.beginWith(messageOf(input), { signal });
  }

  /**
   * `begin` for a message in a framework's own form. One that has been answered already takes no floor.
   * @internal
   */
  async beginWith(draft: NamedTurn, options: CallOptions & { takesFloor?: boolean } = {}): Promise<Exchange> {
    checkJson(draft);
    const masked = await maskInput(draft, this.#link.redact);
    const message = { ...masked, pageContext: masked.pageContext ?? this.#unsentPageContext };
    checkTurn(message);
    const { takesFloor = true } = options;
    const state = await step(this.#link, "begin", options, (link) => begin(link, message, takesFloor));
    this.#unsentPageContext = undefined;
    return new Exchange(this.#link, state);
  }

  /**
   * Puts turns on record that belong to no exchange, such as a greeting. It survives an outage.
   * @internal
   */
  async append(drafts: readonly NamedTurn[], options: CallOptions = {}): Promise<void> {
    const masked = await Promise.all(
      drafts.map((draft) => storable(draft, { turns: [] }, this.#link.redact)),
    );
    const turns = masked.map(({ turn }) => turn);
    turns.forEach(checkTurn);
    await step(this.#link, "save", options, (link) => record(link, turns));
  }

  /** The context with no new message, as for a reconnect. It starts no session, and falls back as `begin` does. */
  load(options: CallOptions = {}): Promise<Loaded> {
    return step(this.#link, "load", options, load);
  }

  /**
   * Removes a message and everything after it, even if they are still in the queue. To edit the message, or to
   * answer it afresh, begin it again under the same id. The same call again is safe. It fails in an outage.
   */
  async rewind(messageId: string, options: CallOptions = {}): Promise<void> {
    checkMessageId(messageId);
    let queued: SavedTurn | undefined;
    const { sessionId } = await this.#session(options, async (link, deadline) => {
      queued = (await catchUp(link, deadline)).find(({ responseId }) => responseId === messageId);
      return findSession(link, deadline);
    });
    const stored = await this.#memory.turn({ sessionId, responseId: messageId }, options);
    // A new answer is dated by its message, so it would be refused as one from before the rewind.
    if (stored?.replyTo)
      throw new MemoryError(
        invalidInput("messageId", "names a reply. Give the id of the message that it answers"),
      );
    const from = stored ? { fromTurnId: stored.id } : { fromResponseId: messageId };
    await this.#memory.rewindSession({ sessionId, ...from }, options);
    if (queued && !stored) await dateRewind({ ...this.#link, signal: options.signal }, queued);
  }

  /**
   * Merges keys, such as `{ vote: "down" }`, into the annotations of a stored turn. A null removes its key, or in
   * place of the object all of them. No prompt holds them.
   */
  async annotate(responseId: string, annotations: unknown, options: CallOptions = {}): Promise<Turn> {
    const { sessionId } = await this.#session(options, findSession);
    return (await this.#memory.annotateTurn({ sessionId, responseId, annotations }, options)).turn;
  }

  /** The session's turns that best match the words and ids of `query`, oldest first. It fails in an outage. */
  async recall(query: string, { maxTokens, signal }: RecallOptions = {}): Promise<Turn[]> {
    checkQuery(query);
    checkRecallTokens(maxTokens);
    const { items } = await this.#memory.searchTurns(
      { ...owned(this.#link.session), query, maxTokens },
      { signal },
    );
    return [...items];
  }

  /** Puts the conversation in the agents' queue. It fails in an outage, so that nobody waits in vain. */
  async requestHandoff(
    input: { reason: string; priority?: number },
    options: CallOptions = {},
  ): Promise<Handoff> {
    checkNamed("requestHandoff", input);
    const { sessionId } = await this.#session(options, startSession);
    return this.#memory.requestHandoff({ ...input, sessionId }, options);
  }

  /** The customer's 1 to 5 for a handoff, once `updates` says `asksForRating`. It fails in an outage. */
  async rateHandoff(
    input: { handoffId: string; rating: number; comment?: string },
    options: CallOptions = {},
  ): Promise<Handoff> {
    checkNamed("rateHandoff", input);
    return this.#memory.rateHandoff({ ...input, ...owned(this.#link.session) }, options);
  }

  /**
   * What the customer has yet to see, and where their handoff stands. Keep `cursor`, and pass it as `after`
   * next time. It fails in an outage.
   */
  updates({ after, signal }: UpdatesOptions = {}): Promise<Updates> {
    return this.#memory.updates({ ...owned(this.#link.session), after }, { signal });
  }

  /**
   * Lets the customer's browser read this session for an hour. It needs the stack's `customerChat`, starts no
   * session, and fails in an outage.
   */
  customerToken(options: CallOptions = {}): Promise<CustomerAccess> {
    return this.#memory.customerToken(owned(this.#link.session), options);
  }

  /** For a change of page between messages. `begin` takes one at no extra cost. */
  async setPageContext(pageContext: unknown, options: CallOptions = {}): Promise<Session> {
    checkJson({ pageContext });
    const session = await this.#session(options, startSession);
    this.#unsentPageContext = undefined;
    return this.#memory.updateSession({ ...owned(session), pageContext }, options);
  }

  /** Merges `patch` into the session's state, key by key. A null removes its key. It fails in an outage. */
  async setState(patch: Readonly<Record<string, unknown>>, options: CallOptions = {}): Promise<Session> {
    checkPatch(patch);
    const session = await this.#session(options, startSession);
    return this.#memory.updateSession({ ...owned(session), state: patch }, options);
  }

  /** `MemoryClient.watch`, for as long as the session is this chat's. */
  async *watch(options: WatchOptions = {}): AsyncGenerator<Turn, void> {
    const session = await this.#session(options, startSession);
    yield* watch(this.#link.transport, session.sessionId, options, session);
  }

  #session(options: CallOptions, get: typeof findSession): Promise<Session> {
    return step(this.#link, "start", options, (link) =>
      new Job(link).retry((deadline) => get(link, deadline)),
    );
  }
}
