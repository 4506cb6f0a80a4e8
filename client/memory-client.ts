import { randomUUID } from "node:crypto";
import type { Turn } from "../model/api.js";
import type { ResultOf } from "../model/documents.js";
import { DEFAULT_DEADLINE_MS } from "../model/location.js";
import type { IamField } from "../model/operations.js";
import { OUTAGES } from "./api/transport.js";
import type { InputOf } from "./api/wire.js";
import { Chat } from "./chat/chat.js";
import { type Link, type Services, startSession, step } from "./chat/link.js";
import { Metrics } from "./chat/metrics.js";
import type { OpenInput } from "./chat/types.js";
import { checkOpen } from "./checks.js";
import type { Window } from "./exchange/types.js";
import { Operations } from "./operations.js";
import type { CallOptions, MemoryClientOptions } from "./options.js";
import { Breaker } from "./outage/breaker.js";
import { ContextCache } from "./outage/cache.js";
import { Job } from "./outage/job.js";
import { WriteBehindQueue } from "./outage/queue.js";
import { keepUp } from "./outage/upkeep.js";
import { maskInput } from "./mask.js";
import { watch, type WatchOptions } from "./watch.js";
import { wholeNumber } from "./whole-number.js";

const DEFAULT_WAIT_MS = 20_000;

function windowOf({ window, maxTurns, maxTokens }: OpenInput): Window {
  const isStable = window ? window === "stable" : !maxTurns && !maxTokens;
  return { window: isStable ? "STABLE" : "SLIDING", maxTurns, maxTokens };
}

/**
 * Make one for the life of the process: it holds the cache and the circuit breaker.
 *
 * @example
 * const memory = new MemoryClient({ outputs: ".manga-memory/outputs.json" });
 * const chat = await memory.open({ sessionId, customerId });
 * const { reply } = await chat.answer({ messageId, text }, async (exchange) => {
 *   await exchange.save(await bedrock.send(new ConverseCommand(exchange.toConverse({ modelId, system }))));
 * });
 */
export class MemoryClient extends Operations {
  /** Where the API is, for a browser that reads it with a customer's token. */
  readonly graphqlUrl: string;
  readonly #services: Services;

  constructor(options: MemoryClientOptions = {}) {
    super(options);
    const { transport } = this;
    const { failures = 5, pauseMs = 10_000 } = options.breaker ?? {};
    this.#services = {
      transport,
      breaker: new Breaker(
        OUTAGES,
        wholeNumber("breaker.failures", failures),
        wholeNumber("breaker.pauseMs", pauseMs),
      ),
      cache: new ContextCache(transport.outputs.graphqlUrl, options.cache),
      files: this.files,
      queue: new WriteBehindQueue(transport),
      metrics: new Metrics(transport.outputs.tableName, options.metrics),
      deadlineMs: wholeNumber("deadlineMs", options.deadlineMs ?? DEFAULT_DEADLINE_MS),
      waitMs: options.waitMs === 0 ? 0 : wholeNumber("waitMs", options.waitMs ?? DEFAULT_WAIT_MS),
      redact: options.redact,
    };
    this.graphqlUrl = transport.outputs.graphqlUrl;
  }

  /**
   * With a `sessionId` it sends nothing, so call it for every message: a message starts the session if
   * it is missing. Without one it starts a session now, or in an outage with the first message.
   */
  async open(input: OpenInput = {}, { signal }: CallOptions = {}): Promise<Chat> {
    signal?.throwIfAborted();
    const link = await this.linkFor(input);
    const startNow = (own: Link): Promise<unknown> =>
      new Job(own).unlessDown((deadline) => startSession(own, deadline));
    if (!input.sessionId) await step(link, "start", { signal }, startNow);
    return new Chat(this, link);
  }

  /**
   * What a `Chat` or an `Exchange` of this session works with. It sends nothing.
   * @internal
   */
  async linkFor(input: OpenInput): Promise<Link> {
    checkOpen(input);
    const { sessionId, customerId, tier, ttlSeconds, pageContext } = input;
    const start = { sessionId: sessionId ?? randomUUID(), customerId: customerId ?? undefined };
    const session = await maskInput({ ...start, tier, ttlSeconds, pageContext }, this.#services.redact);
    return { ...this.#services, session, window: windowOf(input) };
  }

  /** Each of a session's turns once, then each new one, across reconnects. A late turn comes when it lands. */
  watch(sessionId: string, options: WatchOptions = {}): AsyncGenerator<Turn, void> {
    return watch(this.transport, sessionId, options);
  }

  protected override async call<Field extends IamField>(
    field: Field,
    args: InputOf<Field>,
    options?: CallOptions,
  ): Promise<ResultOf<Field>> {
    const result = super.call(field, args, options);
    await keepUp(this.#services.cache, { field, args }, await result.catch((error: unknown) => error));
    return result;
  }
}
