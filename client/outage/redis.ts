import { handleAll } from "cockatiel";
import { within } from "../deadline.js";
import { Breaker } from "./breaker.js";

/** A connected client of the `redis` package is one. */
export interface RedisClient {
  get(key: string): Promise<string | null>;
  setEx(key: string, seconds: number, value: string): Promise<unknown>;
  del(key: string): Promise<unknown>;
}

const FAILURES = 3;
const PAUSE_MS = 10_000;

/** Redis as a cache: when it is slow or down, it has nothing and keeps nothing. */
export class RedisStore {
  private readonly breaker = new Breaker(handleAll, FAILURES, PAUSE_MS);

  constructor(
    private readonly client: RedisClient,
    private readonly timeoutMs: number,
  ) {
    if ([typeof client.get, typeof client.setEx, typeof client.del].some((type) => type !== "function")) {
      throw new TypeError("cache.redis must have the methods get, setEx and del.");
    }
  }

  /** Undefined if any fails. One `get` each, since the keys can lie on different shards. */
  get(keys: string[]): Promise<(string | null)[] | undefined> {
    const getAll = (): Promise<(string | null)[]> => Promise.all(keys.map((key) => this.client.get(key)));
    return this.breaker.attempt(() => this.inTime(getAll));
  }

  async set(key: string, seconds: number, value: string): Promise<void> {
    await this.breaker.attempt(() => this.inTime(() => this.client.setEx(key, seconds, value)));
  }

  /** A `set` that is tried even while the breaker is open: a client that is reconnecting sends it once it can. */
  async insist(key: string, seconds: number, value: string): Promise<void> {
    await this.inTime(() => this.client.setEx(key, seconds, value)).catch(() => undefined);
  }

  /** Tried even while the breaker is open, like `insist`. */
  async delete(key: string): Promise<void> {
    await this.inTime(() => this.client.del(key)).catch(() => undefined);
  }

  private inTime<Result>(work: () => Promise<Result>): Promise<Result> {
    return within(this.timeoutMs, undefined, work);
  }
}
