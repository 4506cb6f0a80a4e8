import { randomUUID } from "node:crypto";
import type { LocalOutputs } from "../cli/local-stack.js";
import { type HandoffEvent, MemoryClient, type MemoryClientOptions } from "../client/index.js";
import { wholeNumber } from "../client/whole-number.js";
import { DEFAULT_GROUPS } from "../model/groups.js";
import { agentWith, type TestAgent } from "../cli/throwaway/agent.js";
import { StackThread } from "./stack-thread.js";

export interface StartLocalOptions {
  /** Settings of `client`, such as `redact`. */
  readonly client?: Omit<MemoryClientOptions, "outputs" | "credentials">;
  /** A loopback URL to post each handoff event to, as `manga-memory local --events-to` does. */
  readonly eventsTo?: string;
  /**
   * The construct's `handoffTimeout`. `runSchedules()` closes a handoff that has waited longer.
   * @default no timeout
   */
  readonly handoffTimeoutSeconds?: number;
}

export interface AgentOptions {
  readonly name: string;
  /** @default false */
  readonly supervisor?: boolean;
}

export interface TestMemory {
  /** May do all that an orchestrator and a privacy tool may. */
  readonly client: MemoryClient;
  /** What outputs.json would hold, for a client of your own. */
  readonly outputs: LocalOutputs;
  readonly agent: TestAgent;
  readonly supervisor: TestAgent;
  /** Signs in one more person. */
  readonly newAgent: (options: AgentOptions) => Promise<TestAgent>;
  /** Every event on the bus so far, oldest first. It holds those of every call that has returned. */
  readonly events: () => Promise<readonly HandoffEvent[]>;
  /** In an outage every API request fails as `Unavailable`. The queue stays up, so a chat's saves are queued. */
  readonly setOutage: (isDown: boolean) => Promise<void>;
  /** Waits until queued saves are stored, summaries are written, and `eventsTo` has taken every event. */
  readonly settled: () => Promise<void>;
  /** Closes overdue handoffs now. On AWS that happens every minute, and here only when you call this. */
  readonly runSchedules: () => Promise<void>;
  /** Stops the stack and deletes its data. */
  readonly stop: () => Promise<void>;
}

/**
 * Starts the whole stack on free ports and a temporary folder. Stacks share nothing, so any number can run.
 *
 * @example
 * const local = await startLocal();
 * afterAll(local.stop);
 */
export async function startLocal(options: StartLocalOptions = {}): Promise<TestMemory> {
  const { client, eventsTo, handoffTimeoutSeconds: timeout } = options;
  const environment =
    timeout === undefined
      ? undefined
      : { HANDOFF_TIMEOUT_SECONDS: String(wholeNumber("handoffTimeoutSeconds", timeout)) };
  const thread = new StackThread({ eventsTo, environment });
  try {
    const outputs = await thread.ask("outputs");
    const { graphqlUrl, tokens } = outputs;
    return {
      // The breaker's usual pause would make an outage outlast `setOutage(false)`.
      client: new MemoryClient({ metrics: false, breaker: { pauseMs: 1 }, ...client, outputs }),
      outputs,
      agent: agentWith(graphqlUrl, tokens.agent),
      supervisor: agentWith(graphqlUrl, tokens.supervisor),
      async newAgent({ name, supervisor }) {
        const groups = [supervisor ? DEFAULT_GROUPS.supervisors : DEFAULT_GROUPS.agents];
        return agentWith(graphqlUrl, await thread.ask("tokenFor", { username: randomUUID(), name, groups }));
      },
      events: () => thread.ask("events"),
      setOutage: (isDown) => thread.ask("setOutage", isDown),
      settled: () => thread.ask("settled"),
      runSchedules: () => thread.ask("runSchedules"),
      stop: () => thread.stop(),
    };
  } catch (error) {
    await thread.stop();
    throw error;
  }
}
