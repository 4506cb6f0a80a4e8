import { MEMORY_LOAD_FAILURE, SAVES_FAILED, SAVES_QUEUED } from "../../model/metrics.js";
import type { Transport } from "../api/transport.js";
import type { Breaker } from "../breaker.js";
import type { ContextCache, Snapshot } from "../cache/context-cache.js";
import { within } from "../deadline.js";
import { isMemoryError } from "../errors.js";
import type { TurnResult } from "../operations.js";
import type { Redact } from "../redact.js";
import { EMPTY_CONTEXT } from "./contexts.js";
import type { Metrics } from "./metrics.js";
import type { QueuedTurn, WriteBehindQueue } from "./queue.js";
import { type Outgoing, type Progress, SessionApi } from "./session-api.js";
import type { ContextSource, DatedTurn, SessionStart, Window } from "./types.js";

/** What all the chats of a client share. */
export interface Services {
  readonly transport: Transport;
  readonly breaker: Breaker;
  readonly cache: ContextCache;
  readonly queue: WriteBehindQueue;
  readonly metrics: Metrics;
  readonly deadlineMs: number;
  readonly redact?: Redact;
}

/** One call of a chat. */
export interface Job {
  readonly startedAt: number;
  readonly signal?: AbortSignal;
}

export interface Load extends Snapshot {
  readonly source: ContextSource;
  /** Absent if the message did not get through. */
  readonly appended?: TurnResult;
}

type Attempt<Result> = (deadline: AbortSignal, isRetry: boolean) => Promise<Result>;

/** A first attempt is undated, so that the server's clock orders it. */
function outgoing({ createdAt, ...turn }: DatedTurn, isRetry: boolean): Outgoing {
  return isRetry ? { ...turn, createdAt } : turn;
}

/** A session that seems missing or someone else's may only be waiting for the replay to start it. */
function isFinalRefusal(error: unknown): boolean {
  return isMemoryError(error, "HandedOff", "ResponseIdConflict", "InvalidInput");
}

function ignoreOutage(error: unknown): undefined {
  if (!isMemoryError(error, "Unavailable")) throw error;
}

/** One session's requests, with what gets them through an outage: retries, the cache and the queue. */
export class SessionGateway {
  readonly api: SessionApi;

  constructor(
    readonly services: Services,
    readonly session: SessionStart,
    readonly window: Window,
  ) {
    this.api = new SessionApi(services.transport, session, window);
  }

  /** Traces `work`, and drops the cached context on learning that the session is gone. */
  run<Result>(
    name: string,
    signal: AbortSignal | undefined,
    work: (job: Job) => Promise<Result>,
  ): Promise<Result> {
    const { transport, cache } = this.services;
    const id = this.session.sessionId;
    return transport.traced(name, id, name === "start" ? "META" : "TURN", () =>
      work({ startedAt: Date.now(), signal }).catch(async (error: unknown) => {
        if (isMemoryError(error, "SessionNotFound", "SessionExpired"))
          await cache.forget({ kind: "session", id });
        throw error;
      }),
    );
  }

  /** Retries inside the API's half of the deadline. */
  ask<Result>(job: Job, attempt: Attempt<Result>): Promise<Result> {
    return this.services.transport.retrying(this.timeLeft(job, 0.5), job.signal, attempt);
  }

  /** Like `ask`, but gives undefined in an outage, and at once if the breaker is open. */
  async askUnlessDown<Result>(job: Job, attempt: Attempt<Result>): Promise<Result | undefined> {
    job.signal?.throwIfAborted();
    return this.services.breaker.isClosed ? this.ask(job, attempt).catch(ignoreOutage) : undefined;
  }

  append(job: Job, turn: DatedTurn): Promise<TurnResult | undefined> {
    return this.askUnlessDown(job, (deadline, isRetry) => this.api.append(outgoing(turn, isRetry), deadline));
  }

  async load(job: Job, message?: DatedTurn): Promise<Load> {
    const { breaker, cache, metrics } = this.services;
    const progress: Progress = {};
    job.signal?.throwIfAborted();
    await breaker.attempt(() =>
      this.ask(job, (deadline, isRetry) =>
        this.api.load(message && outgoing(message, isRetry), progress, deadline),
      ).catch((error: unknown) => {
        // The breaker counts failed loads alone.
        if (!progress.context) throw error;
        ignoreOutage(error);
      }),
    );

    const { appended, context } = progress;
    if (context) {
      metrics.loadLatency(Date.now() - job.startedAt, context.session.createdAt);
      return { source: "api", context, loadedAt: job.startedAt, appended };
    }
    const empty = { source: "empty", context: EMPTY_CONTEXT, loadedAt: job.startedAt } as const;
    const fallback = (await cache.read(this.session)) ?? empty;
    metrics.count(MEMORY_LOAD_FAILURE, { fallback: fallback.source });
    return { ...fallback, appended };
  }

  /** Gives nothing once the turn is queued. If the queue fails, the API, which may have been skipped, is tried. */
  async enqueue(job: Job, message: Omit<QueuedTurn, "v" | "session">): Promise<TurnResult | undefined> {
    const { queue, metrics } = this.services;
    try {
      const stored = await within(this.timeLeft(job, 1), job.signal, (deadline) =>
        queue.send({ session: this.session, ...message }, deadline).then(
          () => undefined,
          (queueError: unknown) =>
            this.api.append(message.turn, deadline).catch((error: unknown) => {
              throw isFinalRefusal(error) ? error : queueError;
            }),
        ),
      );
      if (!stored) metrics.count(SAVES_QUEUED);
      return stored;
    } catch (error) {
      if (isMemoryError(error, "Unavailable")) metrics.count(SAVES_FAILED);
      throw error;
    }
  }

  private timeLeft({ startedAt }: Job, share: number): number {
    return Math.max(0, Math.round(startedAt + share * this.services.deadlineMs - Date.now()));
  }
}
