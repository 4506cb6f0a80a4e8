import { setTimeout as sleep } from "node:timers/promises";
import { MemoryClient } from "../../../client/index.js";
import { callersFor } from "../../support/caller.js";
import { type Ledger, type SentTurn, type SessionRecord, tagFor } from "../ledger.js";
import { randomFor } from "../random.js";
import type { Rig } from "../rig/rig.js";
import type { Settings } from "../settings.js";
import type { Tally } from "../tally.js";

export type World = ReturnType<typeof createWorld>;

const ORCHESTRATORS = 4;
const RETRY_MS = 300;

export const typeOf = (error: unknown) => (error as { errorType?: string }).errorType;

/** The agents call the API without the client, so a dropped socket reaches them as Node's own error. */
const isOutage = (error: unknown) =>
  typeOf(error) === "Unavailable" || /^(ECONN|EPIPE)/.test((error as { code?: string }).code ?? "");

/** Enters a turn in the ledger before it is sent. */
export function enter(session: SessionRecord, turn: Omit<SentTurn, "outcome" | "ids">) {
  const sent: SentTurn = { outcome: "unanswered", ids: [], ...turn };
  session.turns.push(sent);
  return sent;
}

/** Enters a short turn. `label` is its response id too, unless `marks` gives another. */
export const say = (session: SessionRecord, label: string, role: string, marks?: Partial<SentTurn>) =>
  enter(session, { responseId: label, role, content: tagFor(session.sessionId, label), ...marks });

/** Whether `call` failed with one of `types`, in which case `turns` are entered as refused. */
export async function refusal(types: string[], turns: SentTurn[], call: Promise<unknown>) {
  try {
    await call;
    return false;
  } catch (error) {
    if (!types.includes(typeOf(error)!)) throw error;
    for (const turn of turns) turn.outcome = "refused";
    return true;
  }
}

/** What all the sessions of a run share. */
export function createWorld(settings: Settings, rig: Rig, ledger: Ledger, tally: Tally) {
  const random = randomFor(settings.seed, "world");
  const clients = Array.from(
    { length: ORCHESTRATORS },
    () =>
      new MemoryClient({
        outputs: rig.outputs,
        metrics: false,
        // A saturated machine is slow, and with the defaults most turns would skip the API for the queue.
        deadlineMs: settings.settleSeconds * 1000,
        waitMs: settings.settleSeconds * 1000,
        breaker: { pauseMs: 1000 },
        // Entries outlast the run, so that the checker sees whatever a removal has left.
        cache: { redis: rig.redis.client, ttlSeconds: 3600, redisTimeoutMs: settings.settleSeconds * 1000 },
      }),
  );
  const { agent, agent2 } = callersFor(rig.outputs);

  return {
    ledger,
    tally,
    random,
    hot: rig.hot,
    agents: [agent, agent2],
    /** Any of several, as behind a load balancer. */
    client: () => random.oneOf(clients),
    /** With a chance of `share`, throttles the session's partition for as long as `work` takes. */
    inOutage<Result>({ sessionId }: SessionRecord, share: number, work: () => Promise<Result>) {
      if (random.chance(share)) rig.hot.add(sessionId);
      return work().finally(() => rig.hot.delete(sessionId));
    },
    /** Makes the same call again through an outage, as the docs tell a caller to. */
    async insist<Result>(call: () => Promise<Result>, isWanted = () => true): Promise<Result> {
      const deadline = Date.now() + settings.patienceSeconds * 1000;
      for (;;) {
        rig.crashed.throwIfAborted();
        try {
          return await call();
        } catch (error) {
          if (!isOutage(error) || Date.now() > deadline) throw error;
          await sleep(RETRY_MS);
          if (!isWanted()) throw error;
        }
      }
    },
  };
}
