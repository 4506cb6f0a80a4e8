// One step of a chat, and how long it may keep trying. The API gets the first half of its time, the queue the rest.

import type { ResultOf } from "../../model/documents.js";
import type { IamField } from "../../model/operations.js";
import type { Transport } from "../api/transport.js";
import type { InputOf } from "../api/wire.js";
import { within } from "../deadline.js";
import { ignoreOutage } from "../errors.js";
import type { Breaker } from "./breaker.js";

/** Each turn of a save after the first adds this to the deadline. */
const MS_PER_FURTHER_TURN = 250;

type Attempt<Result> = (deadline: AbortSignal, isRetry: boolean) => Promise<Result>;

export interface Patience {
  readonly transport: Transport;
  readonly breaker: Breaker;
  readonly deadlineMs: number;
  /** The caller's. */
  readonly signal?: AbortSignal;
}

export class Job {
  readonly startedAt = Date.now();
  readonly #patience: Patience;
  readonly #allowedMs: number;

  constructor(patience: Patience, turns = 1) {
    patience.signal?.throwIfAborted();
    this.#patience = patience;
    this.#allowedMs = patience.deadlineMs + (turns - 1) * MS_PER_FURTHER_TURN;
  }

  retry<Result>(attempt: Attempt<Result>): Promise<Result> {
    return this.#patience.transport.retrying(this.#timeLeft(0.5), this.#patience.signal, attempt);
  }

  /** Like `retry`, but gives undefined in an outage, and at once if the breaker is open. */
  async unlessDown<Result>(attempt: Attempt<Result>): Promise<Result | undefined> {
    return this.#patience.breaker.isClosed ? this.retry(attempt).catch(ignoreOutage) : undefined;
  }

  /** One field, by `unlessDown`. */
  ask<Field extends IamField>(field: Field, args: InputOf<Field>): Promise<ResultOf<Field> | undefined> {
    return this.unlessDown((deadline) => this.#patience.transport.once(field, args, deadline));
  }

  inAllTheTimeLeft<Result>(work: (deadline: AbortSignal) => Promise<Result>): Promise<Result> {
    return within(this.#timeLeft(1), this.#patience.signal, work);
  }

  #timeLeft(share: number): number {
    return Math.max(0, Math.round(this.startedAt + share * this.#allowedMs - Date.now()));
  }
}
