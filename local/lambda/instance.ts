import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";
import { messageOf } from "../errors.js";
import type { Definition } from "./definition.js";
import { RUNTIME, type Invocation, type RuntimeMessage } from "./runtime.js";

/** Loading a bundle does not count against the function's timeout, as on AWS. */
const INIT_TIMEOUT_SECONDS = 60;

/** One execution environment. It is a thread, so it cannot outlive the process. */
export class Instance {
  readonly #worker: Worker;
  readonly #timeoutSeconds: number;
  readonly #initialized: Promise<RuntimeMessage>;
  #deliver: ((message: RuntimeMessage) => void) | undefined;
  #alive = true;

  constructor(definition: Definition, log: (line: string) => void) {
    this.#timeoutSeconds = definition.timeoutSeconds;
    this.#worker = new Worker(RUNTIME, {
      eval: true,
      execArgv: [],
      workerData: definition.runtime,
      env: definition.environment,
      resourceLimits: { maxOldGenerationSizeMb: definition.memoryMb },
      stdout: true,
      stderr: true,
    });
    for (const input of [this.#worker.stdout, this.#worker.stderr])
      createInterface({ input }).on("line", log);
    this.#worker.on("message", (message: RuntimeMessage) => this.#deliver?.(message));
    this.#worker.on("error", (error) => {
      this.#fail("Runtime.Unknown", messageOf(error));
    });
    this.#worker.on("exit", (code) => {
      this.#fail("Runtime.ExitError", `Runtime exited with status ${code}`);
    });
    this.#initialized = this.#nextMessage(INIT_TIMEOUT_SECONDS);
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** Takes one call at a time. */
  async invoke(payload: string): Promise<RuntimeMessage> {
    const started = await this.#initialized;
    if (started.kind === "error") return started;
    if (!this.#alive) return { kind: "error", name: "Runtime.ExitError", message: "Runtime exited" };
    const deadline = Date.now() + this.#timeoutSeconds * 1000;
    this.#worker.postMessage({ payload, deadline, awsRequestId: randomUUID() } satisfies Invocation);
    return this.#nextMessage(this.#timeoutSeconds);
  }

  async stop(): Promise<void> {
    this.#alive = false;
    await this.#worker.terminate();
  }

  #nextMessage(timeoutSeconds: number): Promise<RuntimeMessage> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.#fail("Sandbox.Timedout", `Task timed out after ${timeoutSeconds.toFixed(2)} seconds`);
      }, timeoutSeconds * 1000);
      this.#deliver = (message) => {
        clearTimeout(timer);
        resolve(message);
      };
    });
  }

  #fail(name: string, message: string): void {
    void this.stop();
    this.#deliver?.({ kind: "error", name, message });
  }
}
