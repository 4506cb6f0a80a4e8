import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "./errors.js";
import type { Log } from "./types.js";

/** Tracks work that no caller waits for, so that the stack can tell when it is idle. */
export class Background {
  readonly #running = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Aborted when the stack stops. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  run(source: string, work: () => Promise<void>): void {
    if (this.signal.aborted) return;
    const task = work()
      .catch((error: unknown) => {
        this.#report(source, error);
      })
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
  }

  /**
   * Does the work over and over until the stack stops. After a failure, logs it and waits a second.
   */
  repeat(source: string, work: () => Promise<void>): void {
    this.run(source, async () => {
      while (!this.signal.aborted) {
        await work().catch((error: unknown) => {
          this.#report(source, error);
          return this.pause(1000);
        });
      }
    });
  }

  /** Waits, or rejects as soon as the stack stops, which quietly ends the work that was waiting. */
  pause(milliseconds: number): Promise<void> {
    return sleep(Math.min(milliseconds, 2 ** 31 - 1), undefined, { signal: this.signal });
  }

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  cancel(): void {
    this.#stopping.abort();
  }

  #report(source: string, error: unknown): void {
    if (!this.signal.aborted) this.#log(source, messageOf(error));
  }
}
