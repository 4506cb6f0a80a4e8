import type { Handoff, Session, Turn } from "../../model/api.js";
import type { MemoryClient } from "../memory-client.js";
import type { CallOptions } from "../options.js";
import { redacted } from "../redact.js";
import type { WatchOptions } from "../watch.js";
import { begin } from "./begin.js";
import { checkBegin, checkTurn } from "./checks.js";
import { fitted, loadedFrom } from "./contexts.js";
import type { Exchange } from "./exchange.js";
import type { SessionGateway } from "./gateway.js";
import type { BeginInput, Loaded, UndatedTurn } from "./types.js";

/** One session, as one customer or guest may use it. It holds no connection, and needs no closing. */
export class Chat {
  readonly sessionId: string;
  readonly #memory: MemoryClient;
  readonly #gateway: SessionGateway;
  /** The page context from `open`, until something has carried it to the session. */
  #unsentPageContext: unknown;

  constructor(memory: MemoryClient, gateway: SessionGateway) {
    this.sessionId = gateway.session.sessionId;
    this.#memory = memory;
    this.#gateway = gateway;
    this.#unsentPageContext = gateway.session.pageContext;
  }

  /** Saves the customer's message and loads the context, in one request. It survives an outage. */
  async begin(input: BeginInput, { signal }: CallOptions = {}): Promise<Exchange> {
    checkBegin(input);
    const { messageId: responseId, text: content, metadata, pageContext } = input;
    return this.beginWith({ responseId, role: "USER", content, metadata, pageContext }, signal);
  }

  /**
   * `begin` for a turn of any role, since LangChain adds tool results and replies by themselves.
   * @internal
   */
  async beginWith(draft: UndatedTurn, signal?: AbortSignal): Promise<Exchange> {
    const masked = await redacted(draft, this.#gateway.services.redact);
    const turn = { ...masked, pageContext: masked.pageContext ?? this.#unsentPageContext };
    checkTurn(turn);

    const exchange = await this.#gateway.run("begin", signal, (job) =>
      begin(this.#gateway, job, { ...turn, createdAt: new Date(job.startedAt).toISOString() }),
    );
    this.#unsentPageContext = undefined;
    return exchange;
  }

  /** The context with no new message, as for a reconnect. It falls back as `begin` does. */
  load({ signal }: CallOptions = {}): Promise<Loaded> {
    const gateway = this.#gateway;
    return gateway.run("load", signal, async (job) => {
      const load = await gateway.load(job);
      if (load.source !== "api") return loadedFrom(load.source, fitted(load.context, gateway.window));
      await gateway.services.cache.write(gateway.session, load);
      return loadedFrom(load.source, load.context);
    });
  }

  /** Puts the conversation in the agents' queue. It fails in an outage, so that nobody waits in vain. */
  async requestHandoff(
    input: { reason: string; priority?: number },
    options: CallOptions = {},
  ): Promise<Handoff> {
    await this.#start(options);
    return this.#memory.requestHandoff({ ...input, sessionId: this.sessionId }, options);
  }

  /** For a change of page between messages. `begin` takes one at no extra cost. */
  async setPageContext(pageContext: unknown, options: CallOptions = {}): Promise<Session> {
    await this.#start(options);
    this.#unsentPageContext = undefined;
    return this.#memory.updateSession({ sessionId: this.sessionId, pageContext }, options);
  }

  /** `MemoryClient.watch`, once the session is known to be this chat's. */
  async *watch(options: WatchOptions = {}): AsyncGenerator<Turn, void> {
    await this.#start(options);
    yield* this.#memory.watch(this.sessionId, options);
  }

  #start({ signal }: CallOptions): Promise<void> {
    const gateway = this.#gateway;
    return gateway.run("start", signal, (job) => gateway.ask(job, (deadline) => gateway.api.start(deadline)));
  }
}
