import PQueue from "p-queue";
import type { Definition } from "./definition.js";
import { Instance } from "./instance.js";
import type { RuntimeMessage } from "./runtime.js";

/** Far more than the cores, because a function mostly waits for DynamoDB. */
export const MAX_INSTANCES = 16;
const IDLE_MS = 60_000;

/** The instances of one function: started on demand, reused while warm, stopped when idle. */
export class Pool {
  readonly #lanes = new Map<unknown, PQueue>();
  readonly #busy = new Set<Instance>();
  /** Each with the timer that stops it; the most recently used is last. */
  readonly #idle = new Map<Instance, NodeJS.Timeout>();
  readonly #start: () => Instance;
  #stopped = false;

  constructor(definition: Definition, log: (line: string) => void) {
    this.#start = () => new Instance(definition, log);
  }

  /**
   * Gives undefined, without running the call, if no instance was free within `maxWaitMs`. Each
   * `lane` has its own `MAX_INSTANCES`. Otherwise calls that are waiting for a call of another kind
   * could fill the pool, and that call would never run.
   */
  invoke(payload: string, maxWaitMs = Infinity, lane?: unknown): Promise<RuntimeMessage | undefined> {
    const latestStart = Date.now() + maxWaitMs;
    const invocations = this.#lanes.get(lane) ?? new PQueue({ concurrency: MAX_INSTANCES });
    this.#lanes.set(lane, invocations);
    return invocations.add(async () => {
      if (this.#stopped) throw new Error("The local stack has stopped.");
      if (Date.now() > latestStart) return undefined;
      const instance = this.#takeWarm() ?? this.#start();
      this.#busy.add(instance);
      const message = await instance.invoke(payload);
      this.#busy.delete(instance);
      if (instance.alive)
        this.#idle.set(
          instance,
          setTimeout(() => void this.#retire(instance), IDLE_MS),
        );
      return message;
    });
  }

  /** Stops the idle instances, so that the next call starts cold. */
  async retireIdle(): Promise<void> {
    await Promise.all([...this.#idle.keys()].map((instance) => this.#retire(instance)));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#busy, ...this.#idle.keys()].map((instance) => this.#retire(instance)));
  }

  #takeWarm(): Instance | undefined {
    const instance = [...this.#idle.keys()].findLast(({ alive }) => alive);
    if (instance) this.#wake(instance);
    return instance;
  }

  #wake(instance: Instance): void {
    clearTimeout(this.#idle.get(instance));
    this.#idle.delete(instance);
  }

  #retire(instance: Instance): Promise<void> {
    this.#wake(instance);
    return instance.stop();
  }
}
