import { EMPTY, type Model } from "./model.js";
import type { ChatState } from "./types.js";
import { thinkingUntil, viewOf } from "./view.js";

/** Holds the model, and tells listeners what the customer should see. */
export class Store {
  #model = EMPTY;
  #state = viewOf(EMPTY, 0);
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #listeners = new Set<(state: ChatState) => void>();

  get model(): Model {
    return this.#model;
  }

  get state(): ChatState {
    return this.#state;
  }

  subscribe(listener: (state: ChatState) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  change(next: (model: Model) => Model): void {
    const now = Date.now();
    this.#model = next(this.#model);
    this.#state = viewOf(this.#model, now);

    clearTimeout(this.#timer);
    const thinkingMs = thinkingUntil(this.#model) - now;
    if (thinkingMs > 0) this.#timer = setTimeout(() => this.change((model) => model), thinkingMs);
    for (const listener of this.#listeners) {
      // In a task of its own, so that a listener that throws cannot fail a message.
      queueMicrotask(() => this.#listeners.has(listener) && listener(this.#state));
    }
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#listeners.clear();
  }
}
