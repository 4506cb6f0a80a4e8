// Sends the outbox, one request at a time. What is written during a reply goes together, and gets one reply.

import { plainMediaType } from "../../model/attachments.js";
import { type Answered, MAX_MESSAGE_LENGTH, type SentMessage } from "../protocol.js";
import { ChatError, hasCode } from "./errors.js";
import { checkFiles, nameOf, put, sha256, shrunk } from "./files.js";
import type { HandlerClient } from "./handler-client.js";
import { canRetry, finished, nextBatch, type Outgoing, queued, staged, streamed, turnOf } from "./model.js";
import type { Reader } from "./reader.js";
import type { Store } from "./store.js";

export class Sender {
  constructor(
    private readonly store: Store,
    private readonly handler: HandlerClient,
    private readonly reader: Reader,
    private readonly pageContext: () => unknown,
  ) {}

  send(text: string, files: readonly File[]): void {
    if (text.trim() === "" && files.length === 0) return;
    if (text.length > MAX_MESSAGE_LENGTH)
      throw new ChatError("tooLong", `A message may have ${MAX_MESSAGE_LENGTH} characters.`);
    checkFiles(files);
    const createdAt = new Date().toISOString();
    this.add([{ id: crypto.randomUUID(), text, files: [...files], createdAt, stage: "held" }]);
  }

  add(messages: readonly Outgoing[]): void {
    if (messages.length > 0) this.store.change((model) => queued(model, messages));
    void this.#flush();
  }

  retry(messageId: string): void {
    const isFailed = this.store.model.outbox.some((message) => message.id === messageId && canRetry(message));
    if (isFailed) this.store.change((model) => staged(model, [messageId], "held"));
    void this.#flush();
  }

  async #flush(): Promise<void> {
    const batch = nextBatch(this.store.model);
    if (batch.length === 0) return;
    const ids = batch.map(({ id }) => id);
    this.store.change((model) => staged(model, ids, "sending"));
    const result = await this.#deliver(batch).catch((error: unknown) => {
      if (hasCode(error, "changed")) void this.reader.refresh();
      if (hasCode(error, "failed")) return "unanswered";
      // Of several, one may be at fault, so each can be retried alone.
      return hasCode(error, "invalid") && batch.length === 1 ? "refused" : "failed";
    });
    // The stored reply is read before its draft goes, so that one replaces the other with no gap.
    const read = this.reader.sync();
    if (this.store.model.failures === 0) await read;
    this.store.change((model) => finished(model, ids, result));
    await this.#flush();
  }

  async #deliver(batch: readonly Outgoing[]): Promise<Answered> {
    const pageContext = this.pageContext();
    const sessionId = await this.reader.start(pageContext);
    const messages = await Promise.all(batch.map((message) => this.#upload(sessionId, message)));
    const replyTo = messages.at(-1)?.id ?? "";
    return this.handler.message({ sessionId, messages, pageContext }, (text) =>
      this.store.change((model) => streamed(model, replyTo, text)),
    );
  }

  /** Puts a message's files in the bucket. A retry sends only those that are still missing. */
  async #upload(sessionId: string, { id: messageId, text, files: chosen }: Outgoing): Promise<SentMessage> {
    // A stored message must name the same files again, and after a reload the page no longer has their bytes.
    const stored = turnOf(this.store.model, messageId)?.attachments;
    if (stored) {
      const files = stored.map(({ id, size, mediaType, name }) => ({
        id,
        size,
        mediaType,
        name: name ?? "",
      }));
      return { id: messageId, text, files };
    }
    const blobs = new Map<string, File>();
    // One at a time, since a decoded photo takes some 50 MB.
    for (const file of chosen) {
      const blob = await shrunk(file);
      blobs.set(await sha256(blob), blob);
    }
    const files = [...blobs].map(([id, blob]) => {
      return { id, size: blob.size, mediaType: plainMediaType(blob.type), name: nameOf(blob) };
    });
    if (files.length > 0) {
      const { uploads } = await this.handler.call("upload", { sessionId, messageId, files });
      await Promise.all(uploads.map((upload) => put(upload, blobs.get(upload.id) ?? new Blob())));
    }
    return { id: messageId, text, files };
  }
}
