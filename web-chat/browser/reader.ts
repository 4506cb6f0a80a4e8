// Keeps the store up to date: asks the handler whose conversation this is, and the API what is in it.

import type { Updates } from "../../model/api.js";
import type { Opened, Requests } from "../protocol.js";
import { read } from "./api.js";
import { ChatError, hasCode } from "./errors.js";
import type { HandlerClient } from "./handler-client.js";
import { opened, updated } from "./model.js";
import type { Page } from "./page.js";
import { needsToken, pollDelay } from "./schedule.js";
import { listen } from "./signals.js";
import type { Store } from "./store.js";

const NO_CONVERSATION: Opened = { sessionId: null, access: null, ended: false };

export class Reader {
  /** Jobs run one at a time, so that an old answer can never overwrite a newer one. */
  #last: Promise<unknown> = Promise.resolve();
  /** A read that is still waiting for its turn. It will see every change so far, so callers can share it. */
  #nextRead: Promise<void> | undefined;
  #mustIdentify = true;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #stopListening: (() => void) | undefined;
  #isClosed = false;

  constructor(
    private readonly store: Store,
    private readonly handler: HandlerClient,
    private readonly page: Page,
  ) {}

  /** Reads what is new. It never rejects: a failure shows in the state, and the read is tried again. */
  sync(): Promise<void> {
    return (this.#nextRead ??= this.#inTurn(() => {
      this.#nextRead = undefined;
      return this.#reporting(() => this.#catchUp());
    }));
  }

  /** Like `sync`, but first asks who the visitor is. */
  refresh(): Promise<void> {
    this.#mustIdentify = true;
    return this.sync();
  }

  /** Gives the conversation's id, and starts one if there is none. */
  async start(pageContext: unknown): Promise<string> {
    if (this.store.model.sessionId === null) {
      await this.#inTurn(() => this.#identify({ start: true, pageContext }));
      void this.sync();
    }
    const { sessionId } = this.store.model;
    if (sessionId === null) throw new ChatError("unavailable", "No conversation could be started.");
    return sessionId;
  }

  end(sessionId: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.page.alone(() => this.handler.call("end", { sessionId }));
      this.#open(NO_CONVERSATION);
    });
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#stopListening?.();
  }

  #inTurn(job: () => Promise<void>): Promise<void> {
    const done = this.#last.then(() => (this.#isClosed ? undefined : job()));
    this.#last = done.catch(() => undefined);
    return done;
  }

  async #reporting(job: () => Promise<void>): Promise<void> {
    try {
      await job();
      this.store.change((model) => ({ ...model, isLoaded: true, failures: 0 }));
    } catch {
      this.store.change((model) => ({ ...model, failures: model.failures + 1 }));
    }
    this.#schedule();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    const delay = pollDelay(this.store.model, this.page.isHidden(), Math.random());
    if (delay !== undefined && !this.#isClosed) this.#timer = setTimeout(() => void this.#poll(), delay);
  }

  #poll(): Promise<void> {
    const { model } = this.store;
    if (!model.isSubscribed || model.failures > 0 || !needsToken(model, Date.now())) return this.sync();
    // The renewal takes the place of a read, so that an idle page still makes one request a minute.
    return this.#inTurn(() =>
      this.#reporting(async () => {
        await this.#identify();
        if (this.store.model.cursor === null) await this.#read();
      }),
    );
  }

  async #catchUp(): Promise<void> {
    if (this.#mustIdentify || needsToken(this.store.model, Date.now())) await this.#identify();
    try {
      await this.#read();
    } catch (error) {
      if (!hasCode(error, "changed")) throw error;
      await this.#identify();
      // The id may have passed to a new session, where the cursor means nothing.
      this.store.change((model) => ({ ...model, cursor: null }));
      await this.#read();
    }
  }

  async #identify(request: Requests["init"] = { start: false }): Promise<void> {
    this.#mustIdentify = false;
    const reply = await this.page
      .alone(() => this.handler.call("init", request))
      .catch((error: unknown) => {
        this.#mustIdentify = true;
        // A shop may refuse everyone who is signed out. The page must then drop the last customer's messages.
        if (hasCode(error, "forbidden")) this.#open(NO_CONVERSATION);
        throw error;
      });
    this.#open(reply);
  }

  #open(reply: Opened): void {
    const before = this.store.model.sessionId;
    this.store.change((model) => opened(model, reply, Date.now()));
    const { sessionId } = this.store.model;
    this.page.announce(sessionId);
    if (sessionId !== before) this.#follow(sessionId);
  }

  #follow(sessionId: string | null): void {
    this.#stopListening?.();
    if (sessionId === null || this.#isClosed) return;
    this.#stopListening = listen(sessionId, {
      access: () => this.store.model.access,
      onChange: () => void this.sync(),
      onSubscribed: (isSubscribed) => {
        if (isSubscribed === this.store.model.isSubscribed) return;
        this.store.change((model) => ({ ...model, isSubscribed }));
        // A new subscription has missed earlier changes, and a lost one means that polling must start.
        void this.sync();
      },
    });
  }

  async #read(): Promise<void> {
    const { sessionId, access, cursor } = this.store.model;
    if (sessionId === null || !access) return;
    const pages: Updates[] = [];
    do pages.push(await read(access, "updates", { sessionId, after: pages.at(-1)?.cursor ?? cursor }));
    while (pages.at(-1)?.more);
    // All at once, so that turns which are being replaced do not flicker.
    this.store.change((model) => pages.reduce(updated, model));
  }
}
