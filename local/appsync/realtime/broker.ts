import type { Invalidation } from "./extensions.js";
import type { Filter } from "./filters.js";

export interface Subscriber {
  readonly field: string;
  readonly filter: Filter;
  readonly invalidationFilter: Filter | undefined;
  deliver(payload: unknown): Promise<void>;
  evict(): void;
}

const MAX_PAYLOAD_BYTES = 240 * 1024;

/** Carries mutations' results to the subscriptions that match them. */
export class Broker {
  readonly #subscribers = new Set<Subscriber>();

  constructor(
    private readonly mutationsByField: ReadonlyMap<string, readonly string[]>,
    private readonly log: (line: string) => void,
  ) {}

  /** Gives the function that ends the subscription. */
  add(subscriber: Subscriber): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  async publish(mutation: string, payload: unknown): Promise<void> {
    const audience = [...this.#subscribers].filter(
      ({ field, filter }) => this.mutationsByField.get(field)?.includes(mutation) && filter(payload),
    );
    if (audience.length === 0) return;
    if (Buffer.byteLength(JSON.stringify(payload)) > MAX_PAYLOAD_BYTES) {
      this.log(`Dropped an event of ${mutation}: it is over ${MAX_PAYLOAD_BYTES} bytes.`);
      return;
    }
    await Promise.all(audience.map((subscriber) => subscriber.deliver(payload)));
  }

  invalidate({ subscriptionField, payload }: Invalidation): void {
    for (const subscriber of this.#subscribers) {
      if (subscriber.field === subscriptionField && subscriber.invalidationFilter?.(payload))
        subscriber.evict();
    }
  }
}
