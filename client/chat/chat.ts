import type { AttachmentInput, Handoff, Session, Turn, Updates } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import { checkFiles } from "../attachments/files.js";
import { unstored } from "../attachments/held.js";
import {
  checkBegin,
  checkJson,
  checkMessageId,
  checkNamed,
  checkPatch,
  checkQuery,
  checkRecallTokens,
  checkTurn,
} from "../checks.js";
import { MemoryError } from "../errors.js";
import { storable } from "../prompt/index.js";
import type { CustomerAccess, Operations } from "../operations.js";
import type { CallOptions } from "../options.js";
import { type Redact, redacted } from "../redact.js";
import type { WatchOptions } from "../watch.js";
import { Exchange } from "./exchange.js";
import type { SessionGateway } from "./gateway.js";
import { loadedFrom } from "./outcomes.js";
import { prefixIn } from "./replies.js";
import { owned } from "./requests.js";
import type {
  BeginInput,
  ChatTurn,
  Loaded,
  RecallOptions,
  SessionStart,
  UndatedTurn,
  UpdatesOptions,
} from "./types.js";

/** What a chat works with. */
export interface ChatParts {
  readonly memory: Operations;
  readonly gateway: SessionGateway;
  readonly redact: Redact | undefined;
}

/** One session, as one customer or guest may use it. It holds no connection, and needs no closing. */
export class Chat {
  readonly sessionId: string;
  readonly #parts: ChatParts;
  readonly #customerId: string | undefined;
  /** The page context from `open`, until something has carried it to the session. */
  #unsentPageContext: unknown;

  constructor(parts: ChatParts, { sessionId, customerId, pageContext }: SessionStart) {
    this.sessionId = sessionId;
    this.#parts = parts;
    this.#customerId = customerId;
    this.#unsentPageContext = pageContext;
  }

  /** Saves the customer's message and loads the context, in one request if it has no files. It survives an outage. */
  async begin(input: BeginInput, options: CallOptions = {}): Promise<Exchange> {
    checkBegin(input);
    const { messageId: responseId, text: content, metadata, pageContext } = input;
    const attachments = checkFiles(input.attachments ?? []).map(unstored);
    const message = { responseId, role: "USER", content, metadata, pageContext } as const;
    return this.beginWith(attachments.length > 0 ? { ...message, attachments } : message, options);
  }

  /**
   * `begin` for a turn of any role, since LangChain adds tool results and replies by themselves.
   * @internal
   */
  async beginWith(draft: UndatedTurn, options: CallOptions = {}): Promise<Exchange> {
    const { gateway, redact } = this.#parts;
    checkJson(draft);
    const isReply = draft.role === "ASSISTANT" || draft.role === "TOOL";
    const masked = isReply
      ? (await storable(draft, { turns: [] }, redact)).turn
      : await redacted(draft, redact);
    const turn = { ...masked, pageContext: masked.pageContext ?? this.#unsentPageContext };
    checkTurn(turn);

    const begun = await gateway.begin(turn, options);
    this.#unsentPageContext = undefined;
    return new Exchange(gateway, redact, begun);
  }

  /** The context with no new message, as for a reconnect. It falls back as `begin` does. */
  async load(options: CallOptions = {}): Promise<Loaded> {
    return loadedFrom(await this.#parts.gateway.load(options));
  }

  /**
   * The turns, with the bytes of each `wanted` file that can be had.
   * @internal
   */
  withFiles(turns: readonly ChatTurn[], wanted: ReadonlySet<AttachmentInput>): Promise<ChatTurn[]> {
    return this.#parts.gateway.files.fetch(turns, wanted, {});
  }

  /**
   * Removes a message and everything after it. To edit the message, or to answer it afresh, `begin` it
   * again under the same id. The same call again is safe. It fails in an outage.
   */
  async rewind(messageId: string, options: CallOptions = {}): Promise<void> {
    checkMessageId(messageId);
    const { memory, gateway } = this.#parts;
    const session = await gateway.start(options);
    const fromTurnId = await this.#turnIdOf(messageId, session, options);
    await memory.rewindSession({ sessionId: this.sessionId, fromTurnId }, options);
  }

  /** Puts a small value, such as a thumbs-down, on a stored turn in place of any before. No prompt holds it. */
  async annotate(responseId: string, annotations: unknown, options: CallOptions = {}): Promise<Turn> {
    const { sessionId } = await this.#parts.gateway.start(options);
    return (await this.#parts.memory.annotateTurn({ sessionId, responseId, annotations }, options)).turn;
  }

  /** The session's turns that best match the words and ids of `query`, oldest first. It fails in an outage. */
  async recall(query: string, { maxTokens, signal }: RecallOptions = {}): Promise<Turn[]> {
    checkQuery(query);
    checkRecallTokens(maxTokens);
    const session = owned({ sessionId: this.sessionId, customerId: this.#customerId });
    const { items } = await this.#parts.memory.searchTurns({ ...session, query, maxTokens }, { signal });
    return [...items];
  }

  /** Puts the conversation in the agents' queue. It fails in an outage, so that nobody waits in vain. */
  async requestHandoff(
    input: { reason: string; priority?: number },
    options: CallOptions = {},
  ): Promise<Handoff> {
    checkNamed("requestHandoff", input);
    const { sessionId } = await this.#parts.gateway.start(options);
    return this.#parts.memory.requestHandoff({ ...input, sessionId }, options);
  }

  /**
   * What the customer has yet to see, and where their handoff stands. Keep `cursor`, and pass it as `after`
   * next time. It fails in an outage.
   */
  updates({ after, signal }: UpdatesOptions = {}): Promise<Updates> {
    const session = owned({ sessionId: this.sessionId, customerId: this.#customerId });
    return this.#parts.memory.updates({ ...session, after }, { signal });
  }

  /**
   * Lets the customer's browser read this session for an hour. It needs the stack's `customerChat`, starts no
   * session, and fails in an outage.
   */
  customerToken(options: CallOptions = {}): Promise<CustomerAccess> {
    const session = owned({ sessionId: this.sessionId, customerId: this.#customerId });
    return this.#parts.memory.customerToken(session, options);
  }

  /** For a change of page between messages. `begin` takes one at no extra cost. */
  async setPageContext(pageContext: unknown, options: CallOptions = {}): Promise<Session> {
    const session = await this.#parts.gateway.start(options);
    this.#unsentPageContext = undefined;
    return this.#parts.memory.updateSession({ ...owned(session), pageContext }, options);
  }

  /** Merges `patch` into the session's state, key by key. A null removes its key. It fails in an outage. */
  async setState(patch: Readonly<Record<string, unknown>>, options: CallOptions = {}): Promise<Session> {
    checkPatch(patch);
    const session = await this.#parts.gateway.start(options);
    return this.#parts.memory.updateSession({ ...owned(session), state: patch }, options);
  }

  /** `MemoryClient.watch`, for as long as the session is this chat's. */
  watch(options: WatchOptions = {}): AsyncGenerator<Turn, void> {
    return this.#parts.gateway.watch(options);
  }

  async #turnIdOf(messageId: string, session: Session, options: CallOptions): Promise<string> {
    const { memory, gateway } = this.#parts;
    const stored = await memory.turn({ sessionId: this.sessionId, responseId: messageId }, options);
    // A new answer is dated by its message, so it would be refused as one from before the rewind.
    if (stored && stored.role !== "USER" && prefixIn(messageId))
      throw new MemoryError(
        invalidInput("messageId", "names a reply. Give the id of the message that it answers"),
      );
    if (stored) return stored.id;
    // A rewind starts from a stored turn, so one that is still in the queue goes in ahead of its replay.
    const queued = await gateway.queuedMessage(messageId);
    if (queued) return (await memory.appendTurn({ ...queued, ...owned(session) }, options)).turn.id;
    if (session.lastRewind?.responseId === messageId) return session.lastRewind.fromTurnId;
    throw new MemoryError(invalidInput("messageId", "names no stored message of this session"));
  }
}
