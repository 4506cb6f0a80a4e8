import { setTimeout as sleep } from "node:timers/promises";
import type { SessionRecord } from "../ledger.js";
import { overtaken, rivals } from "./answers.js";
import { burst } from "./burst.js";
import { exchange } from "./exchange.js";
import { handoff } from "./handoff.js";
import { expiry, signIn } from "./lifetime.js";
import type { SessionPlan } from "./plan.js";
import { clear, redaction, rewind } from "./removals.js";
import { startWatcher, type Watcher } from "./watcher.js";
import { typeOf, type World } from "./world.js";

/** A customer's pause between messages. It also keeps an outage from swallowing the whole run. */
const THINKING_MS = [20, 400] as const;

const EPISODES = {
  rewind,
  clear,
  redaction,
  signIn,
  rivals,
  overtaken,
  burst: (world: World, session: SessionRecord) => burst(world, session, false),
  burstInOutage: (world: World, session: SessionRecord) => burst(world, session, true),
};

async function erase(world: World, sessions: SessionRecord[], of: "customer" | "session") {
  const [{ sessionId, customerId = "" }] = sessions;
  await sleep(world.random.between(5, 300));
  for (const session of sessions) session.isErasing = true;
  const { erasureId } = await world.insist(() =>
    of === "customer"
      ? world.client().eraseCustomer({ customerId })
      : world.client().eraseSession({ sessionId }),
  );
  for (const session of sessions) session.erasure = { of, erasureId };
  world.tally[`${of}s erased`]++;
}

/** Plays a visit's sessions one after another, and gives their watchers, which may still be catching up. */
export async function visit(world: World, plans: readonly SessionPlan[], onSessionEnd: () => void) {
  const sessions: SessionRecord[] = [];
  const watchers: Watcher[] = [];

  async function converse(
    { exchanges, erasure, isWatched, episode, ...ids }: SessionPlan,
    session: SessionRecord,
  ) {
    const customerId = ids.customerId ?? `customer-of-${ids.sessionId}`;
    const exists = () => session.turns.some(({ outcome }) => outcome === "stored");
    // With no session there is no tombstone, and a message after the erasure would rightly start afresh.
    const isWanted = () => !session.isErasing || exists();
    let erasing: Promise<void> | undefined;
    try {
      const saveExpired = episode?.kind === "expiry" ? await expiry(world, session) : undefined;
      for (const [position, plan] of exchanges.entries()) {
        if (!isWanted()) break;
        if (position === erasure?.during)
          erasing = erase(world, erasure.of === "customer" ? sessions : [session], erasure.of);
        await Promise.all([
          exchange(world, session, plan, isWanted),
          position === erasure?.during && erasing,
        ]);
        if (isWatched && !session.watched && exists()) watchers.push(startWatcher(world, session));
        if (position === episode?.after)
          await (episode.kind === "expiry"
            ? saveExpired?.()
            : EPISODES[episode.kind](world, session, customerId));
        if (plan.endsInHandoff) await handoff(world, session);
        await sleep(world.random.between(...THINKING_MS));
      }
    } catch (error) {
      if (session.isErasing && typeOf(error) === "SessionNotFound")
        world.tally["turns refused by an erasure"]++;
      else if (isWanted() || typeOf(error) !== "Unavailable") throw error;
    } finally {
      await erasing;
    }
  }

  for (const plan of plans) {
    const customerId = plan.episode?.kind === "signIn" ? undefined : plan.customerId;
    const session = { sessionId: plan.sessionId, customerId, turns: [], claims: [] };
    sessions.push(session);
    world.ledger.sessions.push(session);
    await converse(plan, session).catch((error: unknown) => {
      world.ledger.surprises.push(`${plan.sessionId}: ${String(error)}`);
    });
    onSessionEnd();
  }
  for (const watcher of watchers) watcher.finish();
  return watchers;
}
