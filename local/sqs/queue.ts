import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import PQueue from "p-queue";
import { expectSuccess, type Reply } from "../aws-json.js";
import type { Journal } from "../journal.js";
import type { QueueDefinition, StoredMessage } from "./definition.js";
import type { Engine } from "./engine.js";
import { digest, withStandIns } from "./stand-in.js";

type Outgoing = Omit<StoredMessage, "messageId" | "sentAt" | "visibleAt"> & {
  readonly DelaySeconds?: number;
};
type Batch<Entry> = { readonly Entries: readonly (Entry & { readonly Id: string })[] };

interface Accepted {
  readonly MessageId: string;
  readonly SequenceNumber?: string;
  MD5OfMessageBody: string;
}

interface Receipt {
  readonly ReceiptHandle: string;
}

export interface Received extends Receipt {
  readonly MessageId: string;
  readonly Body: string;
  readonly MD5OfBody: string;
  readonly Attributes?: Readonly<Record<string, string>>;
  readonly MessageAttributes?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

/** A message that is in both the journal and the engine. */
interface Held extends Pick<StoredMessage, "messageId" | "sentAt"> {
  readonly file: string;
  deliveries: number;
  firstDeliveredAt?: number;
  receipt?: string;
}

/** One queue: the engine holds it in memory, and the journal keeps it on disk. */
export class Queue {
  readonly definition: QueueDefinition;
  deadLetters: Queue | undefined;
  readonly #engine: Engine;
  readonly #journal: Journal<StoredMessage>;
  /** Keyed by the engine's message id, which changes at a restart. */
  readonly #held = new Map<string, Held>();
  readonly #idsByReceipt = new Map<string, string>();
  /** Changes run one at a time, so that the journal and the engine have the same order. */
  readonly #oneAtATime = new PQueue({ concurrency: 1 });
  readonly #events = new EventEmitter();
  #lastSequenceNumber = "";

  constructor(definition: QueueDefinition, engine: Engine, journal: Journal<StoredMessage>) {
    this.definition = definition;
    this.#engine = engine;
    this.#journal = journal;
  }

  get length(): number {
    return this.#held.size;
  }

  async restore(): Promise<void> {
    for (const file of this.#journal.open(this.definition.name)) await this.#enqueue(file);
  }

  async untilNotEmpty(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#held.size === 0) await once(this.#events, "held", { signal });
  }

  async send(action: string, request: object): Promise<Reply> {
    if (action === "ReceiveMessage") return this.#receive(request);
    return this.#oneAtATime.add(async () => {
      const reply = await this.#call(action, request);
      if (reply.status === 200) this.#record(action, request, reply.body);
      return reply;
    });
  }

  #call(action: string, request: object): Promise<Reply> {
    return this.#engine.send(this.definition.name, action, withStandIns(request, this.definition));
  }

  #record(action: string, request: object, result: object): void {
    if (action.endsWith("Batch")) {
      const { Successful = [] } = result as { Successful?: { Id: string }[] };
      for (const entry of (request as Batch<object>).Entries) {
        const success = Successful.find(({ Id }) => Id === entry.Id);
        if (success) this.#record(action.replace("Batch", ""), entry, success);
      }
    } else if (action === "SendMessage") this.#accept(request as Outgoing, result as Accepted);
    else if (action === "DeleteMessage")
      this.#discard(this.#idsByReceipt.get((request as Receipt).ReceiptHandle));
    else if (action === "PurgeQueue") for (const id of this.#held.keys()) this.#discard(id);
  }

  #accept(outgoing: Outgoing, accepted: Accepted): void {
    accepted.MD5OfMessageBody = digest("md5", outgoing.MessageBody);
    if (this.#isDuplicate(accepted)) return;
    const { MessageBody, MessageAttributes, MessageGroupId, MessageDeduplicationId } = outgoing;
    const sentAt = Date.now();
    const visibleAt = sentAt + (outgoing.DelaySeconds ?? this.definition.properties.DelaySeconds ?? 0) * 1000;
    const content = { MessageBody, MessageAttributes, MessageGroupId, MessageDeduplicationId };
    const message = { messageId: accepted.MessageId, sentAt, visibleAt, ...content };
    this.#hold(accepted.MessageId, this.#journal.add(this.definition.name, message), message);
  }

  /** A FIFO queue answers a duplicate with the sequence number of the original. */
  #isDuplicate({ SequenceNumber }: Accepted): boolean {
    if (SequenceNumber === undefined) return false;
    if (SequenceNumber <= this.#lastSequenceNumber) return true;
    this.#lastSequenceNumber = SequenceNumber;
    return false;
  }

  #hold(id: string, file: string, { messageId, sentAt }: StoredMessage): void {
    this.#held.set(id, { file, messageId, sentAt, deliveries: 0 });
    this.#events.emit("held");
  }

  #forget(id: string): void {
    this.#idsByReceipt.delete(this.#held.get(id)?.receipt ?? "");
    this.#held.delete(id);
  }

  #discard(id = ""): void {
    const held = this.#held.get(id);
    if (held) this.#journal.remove(held.file);
    this.#forget(id);
  }

  /** Gives the engine a message that the journal already has. */
  #enqueue(file: string): Promise<void> {
    return this.#oneAtATime.add(async () => {
      const message = this.#journal.read(file);
      if (this.#isPastRetention(message)) {
        this.#journal.remove(file);
        return;
      }
      const wait = Math.max(0, Math.ceil((message.visibleAt - Date.now()) / 1000));
      const DelaySeconds = this.definition.properties.FifoQueue ? undefined : wait;
      const original = message.MessageDeduplicationId ?? digest("sha256", message.MessageBody);
      // The message was accepted once already. If the engine takes it for a duplicate, it is sent
      // again under a new id.
      for (const MessageDeduplicationId of [original, randomUUID()]) {
        const reply = await this.#call("SendMessage", { ...message, DelaySeconds, MessageDeduplicationId });
        const accepted = expectSuccess<Accepted>(reply);
        if (this.#isDuplicate(accepted)) continue;
        this.#hold(accepted.MessageId, file, message);
        return;
      }
    });
  }

  #isPastRetention({ sentAt }: Pick<StoredMessage, "sentAt">): boolean {
    return Date.now() - sentAt > this.definition.retentionMs;
  }

  async #receive(request: object): Promise<Reply> {
    const reply = await this.#call("ReceiveMessage", request);
    const { Messages: offered } = reply.body as { Messages?: Received[] };
    if (!offered) return reply;
    return this.#oneAtATime.add(async () => {
      const Messages: Received[] = [];
      for (const message of offered) {
        const held = this.#held.get(message.MessageId);
        if (held && !this.#isPastRetention(held) && !this.#isDead(held))
          Messages.push(this.#deliver(message, held));
        else await this.#withdraw(message, held);
      }
      return { status: 200, body: Messages.length > 0 ? { Messages } : {} };
    });
  }

  #isDead({ deliveries, firstDeliveredAt = Infinity }: Held): boolean {
    const { properties, patienceMs } = this.definition;
    if (!this.deadLetters || !properties.RedrivePolicy) return false;
    return (
      deliveries >= properties.RedrivePolicy.maxReceiveCount && Date.now() - firstDeliveredAt >= patienceMs
    );
  }

  #deliver(message: Received, held: Held): Received {
    this.#idsByReceipt.delete(held.receipt ?? "");
    this.#idsByReceipt.set(message.ReceiptHandle, message.MessageId);
    held.receipt = message.ReceiptHandle;
    held.deliveries += 1;
    held.firstDeliveredAt ??= Date.now();
    const sent = message.Attributes?.SentTimestamp && { SentTimestamp: String(held.sentAt) };
    const Attributes = message.Attributes && { ...message.Attributes, ...sent };
    const Body = this.#journal.read(held.file).MessageBody;
    return { ...message, MessageId: held.messageId, Attributes, Body, MD5OfBody: digest("md5", Body) };
  }

  /**
   * Takes a message out of this queue, and moves it to the dead-letter queue if it has run out of
   * deliveries.
   */
  async #withdraw({ MessageId, ReceiptHandle }: Received, held?: Held): Promise<void> {
    await this.#call("DeleteMessage", { ReceiptHandle });
    if (held && this.deadLetters && this.#isDead(held)) {
      this.#forget(MessageId);
      await this.deadLetters.#enqueue(this.#journal.move(held.file, this.deadLetters.definition.name));
    } else this.#discard(MessageId);
  }
}
