// One step of a chat, and how long it may keep trying. The API gets the first half of its time, the queue the rest.

import type { Transport } from "../api/transport.js";
import { within } from "../deadline.js";
import { ignoreOutage } from "../errors.js";
import type { Breaker } from "./breaker.js";

/** Each turn of a save after the first adds this to the deadline. */
const MS_PER_FURTHER_TURN = 250;

export type Attempt<Result> = (deadline: AbortSignal, isRetry: boolean) => Promise<Result>;

export interface Patience {
  readonly transport: Transport;
  readonly breaker: Breaker;
  readonly deadlineMs: number;
}

export class Job {
  readonly startedAt = Date.now();
  readonly #patience: Patience;
  readonly #signal: AbortSignal | undefined;
  readonly #allowedMs: number;

  constructor(patience: Patience, signal: AbortSignal | undefined, turns = 1) {
    signal?.throwIfAborted();
    this.#patience = patience;
    this.#signal = signal;
    this.#allowedMs = patience.deadlineMs + (turns - 1) * MS_PER_FURTHER_TURN;
  }

  retry<Result>(attempt: Attempt<Result>): Promise<Result> {
    return this.#patience.transport.retrying(this.#timeLeft(0.5), this.#signal, attempt);
  }

  /** Like `retry`, but gives undefined in an outage, and at once if the breaker is open. */
  async unlessDown<Result>(attempt: Attempt<Result>): Promise<Result | undefined> {
    return this.#patience.breaker.isClosed ? this.retry(attempt).catch(ignoreOutage) : undefined;
  }

  inAllTheTimeLeft<Result>(work: (deadline: AbortSignal) => Promise<Result>): Promise<Result> {
    return within(this.#timeLeft(1), this.#signal, work);
  }

  #timeLeft(share: number): number {
    return Math.max(0, Math.round(this.startedAt + share * this.#allowedMs - Date.now()));
  }
}
