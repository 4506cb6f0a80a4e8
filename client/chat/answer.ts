// Writes the answer to one message: gives its turns their places, and keeps them apart from any other answer's.

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { type Failure, HANDED_OFF } from "../../model/errors.js";
import { withBytesFrom } from "../attachments/held.js";
import { checkTurn } from "../checks.js";
import { isMemoryError, MemoryError } from "../errors.js";
import type { TurnDraft } from "../prompt/types.js";
import type { CallOptions } from "../options.js";
import { jsonBytes } from "../sizes.js";
import { asChatTurn, timeAfter, withBlocked, withTurns } from "./contexts.js";
import type { SessionGateway } from "./gateway.js";
import type { Begun } from "./outcomes.js";
import type { QueueEntry } from "./queue.js";
import { answerIn, isFinal, isToolWork, positionIn, replyId, setAside } from "./replies.js";
import type { ChatContext, ChatTurn, DatedTurn, Saved } from "./types.js";

/** Leaves room inside SQS's 1 MiB, and is far inside AppSync's limit on a reply. */
const MAX_BATCH_BYTES = 800_000;
const MAX_BATCH_TURNS = 100;

const ALREADY_ANSWERED: Failure = {
  type: "ResponseIdConflict",
  message: "This message already has a final reply, which stays. Check needsAnswer, or rewind it first.",
};

function inBatches(turns: DatedTurn[]): DatedTurn[][] {
  const batches: DatedTurn[][] = [];
  let bytes = 0;
  for (const turn of turns) {
    const last = batches.at(-1);
    bytes += jsonBytes(turn);
    if (last && last.length < MAX_BATCH_TURNS && bytes <= MAX_BATCH_BYTES) last.push(turn);
    else {
      batches.push([turn]);
      bytes = jsonBytes(turn);
    }
  }
  return batches;
}

export class AnswerWriter {
  readonly #gateway: SessionGateway;
  readonly #begun: Begun;
  readonly #answerId = randomUUID().slice(0, 8);
  #context: ChatContext;
  #length: number;
  /** Once one turn is queued the rest follow it, so that none is stored while its question is dropped. */
  #isQueueing: boolean;
  #queued: DatedTurn[];
  /** What a save that threw had stored. The same save again takes the same places; another goes after them. */
  #interrupted: TurnDraft[] = [];

  constructor(gateway: SessionGateway, begun: Begun) {
    const { context, message, answer, appended } = begun;
    this.#gateway = gateway;
    this.#begun = begun;
    this.#context = context;
    this.#length = positionIn(message.responseId, answer.at(-1)?.responseId ?? "");
    this.#queued = answer.filter(({ id }) => !id).map((turn) => this.#addressed(turn, isToolWork(turn)));
    this.#isQueueing = !appended || this.#queued.length > 0;
  }

  /** As stored or queued. */
  get context(): ChatContext {
    return this.#context;
  }

  /** How many turns of the answer are saved, by any process. */
  get length(): number {
    return this.#length;
  }

  /** `isShown` says that the customer has seen the text already. Gives each turn's response id. */
  async write(
    drafts: TurnDraft[],
    isShown: boolean,
    options: CallOptions,
  ): Promise<{ saved: Saved; ids: string[] }> {
    const isRetry = isDeepStrictEqual(drafts.slice(0, this.#interrupted.length), this.#interrupted);
    if (!isRetry) this.#length += this.#interrupted.length;
    this.#interrupted = [];
    const placed = this.#placed(drafts, isShown);
    placed.forEach(checkTurn);
    if (isFinal(this.#begun.answer.at(-1))) return this.#refuseSecondAnswer(placed, options);
    const turns = await this.#gateway.storeFiles(placed, this.#isQueueing, options);

    const saved: ChatTurn[] = [];
    try {
      await this.#deliver(turns, saved, isShown, options);
      this.#length += turns.length;
    } catch (error) {
      this.#interrupted = drafts.slice(0, saved.length);
      if (isMemoryError(error, "ResponseIdConflict"))
        await this.#setAside(turns.slice(saved.length), options);
      throw error;
    } finally {
      if (saved.length > 0) await this.#gateway.remember({ ...this.#begun, context: this.#context }, saved);
    }
    return { saved: this.#isQueueing ? "queued" : "stored", ids: turns.map(({ responseId }) => responseId) };
  }

  #placed(drafts: TurnDraft[], isShown: boolean): DatedTurn[] {
    const idAt = (index: number): string => replyId(this.#begun.message.responseId, this.#length + index + 1);
    const time = timeAfter(this.#context);
    const lastWork = drafts.findLastIndex(isToolWork);
    // A lone reply needs no name: its place alone settles which of two is kept.
    const answerId = drafts.length > 1 || lastWork >= 0 ? this.#answerId : undefined;
    return drafts.map((draft, index) => {
      const place = { responseId: idAt(index), follows: index > 0 ? idAt(index - 1) : undefined, answerId };
      const createdAt = new Date(time + index).toISOString();
      return this.#addressed({ ...draft, ...place, createdAt }, isShown || index <= lastWork);
    });
  }

  #addressed(turn: DatedTurn, evenIfHandedOff: boolean): DatedTurn {
    const { message, context } = this.#begun;
    const exchange = { begunAt: message.createdAt, sessionCreatedAt: context.session?.createdAt };
    return { ...turn, ...exchange, ...(evenIfHandedOff && { evenIfHandedOff }) };
  }

  /** Adds each turn to `saved` as it is stored or queued. */
  async #deliver(
    turns: DatedTurn[],
    saved: ChatTurn[],
    isShown: boolean,
    options: CallOptions,
  ): Promise<void> {
    let block = turns.some(({ blocked }) => blocked) ? this.#stoppedTurns() : undefined;
    for (const batch of inBatches(turns)) {
      const entry = { ...this.#entryOf(batch), earlier: this.#queued, block };
      const { stored, queued, error } = await this.#gateway.save(entry, this.#isQueueing, options);
      const added = [
        ...stored.map(({ turn }, at) => withBytesFrom(turn, batch[at])),
        ...queued.map(asChatTurn),
      ];
      saved.push(...added);
      this.#queued = [...this.#queued, ...queued];
      this.#isQueueing ||= queued.length > 0;
      this.#context = withTurns(added.length > 0 ? withBlocked(this.#context, block) : this.#context, added);
      if (error) throw error as Error;
      block = undefined;

      // The API took the calls for the record. The bot must still stop.
      const wouldGoOn = turns.some(({ toolCalls }) => toolCalls?.length) && !isFinal(turns.at(-1));
      const isLast = saved.length === turns.length;
      if (isLast && wouldGoOn && !isShown && stored.at(-1)?.status === "CLAIMED")
        throw new MemoryError(HANDED_OFF);
    }
  }

  /** What a guardrail may have objected to: this exchange so far, and the unanswered messages just before it. */
  #stoppedTurns(): string[] {
    const { responseId } = this.#begun.message;
    const { turns } = this.#context;
    const upToMessage = turns.slice(0, turns.findIndex((turn) => turn.responseId === responseId) + 1);
    const messages = upToMessage.slice(upToMessage.findLastIndex(({ role }) => role !== "USER") + 1);
    return [...messages, ...answerIn(turns, responseId)].map((turn) => turn.responseId);
  }

  /** The same lone reply again is a repeat, as it would be to the API. */
  async #refuseSecondAnswer(
    turns: DatedTurn[],
    options: CallOptions,
  ): Promise<{ saved: Saved; ids: string[] }> {
    const final = this.#begun.answer.at(-1);
    const isRepeat = turns.length === 1 && isFinal(turns[0]) && turns[0]?.content === final?.content;
    if (isRepeat) return { saved: final?.id ? "stored" : "queued", ids: [] };
    await this.#setAside(turns, options);
    throw new MemoryError(ALREADY_ANSWERED);
  }

  /** If an outage keeps them from the table and the queue, the caller gets that instead of the conflict, and saves again. */
  async #setAside(lost: DatedTurn[], options: CallOptions): Promise<void> {
    for (const batch of inBatches(setAside(lost))) {
      const { error } = await this.#gateway.save(this.#entryOf(batch), !this.#begun.appended, options);
      if (isMemoryError(error, "Unavailable")) throw error;
    }
  }

  #entryOf(turns: DatedTurn[]): QueueEntry {
    return { turns, begunAt: this.#begun.begunAt, expiresAt: this.#context.session?.expiresAt };
  }
}
