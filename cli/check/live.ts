// The steps of `check` that rest on the order of a request's fields, on subscriptions and on the bus.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { appendAndLoad } from "../../client/chat/load.js";
import type { Turn } from "../../client/index.js";
import { allOf, type Probe, verify } from "./probe.js";

const PING_MS = 500;
const METADATA = { city: "東京", sizes: [1, 2.5], quoted: '"text"' };
const ANSWER = [
  { role: "ASSISTANT", toolCalls: [{ id: "check-call", name: "stock", arguments: "{}" }] },
  { role: "TOOL", toolCallId: "check-call", content: "Four copies." },
  { role: "ASSISTANT", content: "We have four." },
] as const;

/** Raw events, since `watch` would find the turns by reading even if no event came. */
async function* turnsHeard({ memory, sessionId, signal }: Probe): AsyncGenerator<Turn, void> {
  for await (const { turn } of memory.onTurn({ sessionId }, { signal })) if (turn) yield turn;
}

/** Nothing says when a subscription is ready, so turns are sent until one arrives. */
async function firstHeard(
  { memory, sessionId, signal }: Probe,
  heard: AsyncIterator<Turn, void>,
): Promise<Turn> {
  const arrival = heard.next();
  const ping = { sessionId, role: "USER", content: "Ping.", metadata: METADATA } as const;
  while (!(await Promise.race([arrival, sleep(PING_MS, false)]))) {
    await memory.appendTurn({ ...ping, responseId: randomUUID() }, { signal });
  }
  const { done, value } = await arrival;
  verify(!done, "The subscription ended before its first event.");
  return value;
}

export async function subscribe(probe: Probe): Promise<void> {
  const { metadata } = await firstHeard(probe, turnsHeard(probe));
  verify(isDeepStrictEqual(metadata, METADATA), "A turn's metadata changed on its way to a subscriber.");
}

/**
 * The client's `begin` hides a load that ran before its append, so this step looks at the API's own
 * response.
 */
export async function loadAfterAppend({ transport, sessionId, customerId, signal }: Probe): Promise<void> {
  const message = { responseId: "check-together", role: "USER", content: "And volume 4?" } as const;
  const { context, error } = await appendAndLoad(
    { transport, session: { sessionId, customerId }, deadline: signal, isDated: false },
    {},
    { ...message, createdAt: new Date().toISOString() },
  );
  if (error) throw error;
  verify(
    context?.turns.at(-1)?.responseId === message.responseId,
    "The load ran before the append in the same request.",
  );
}

export async function saveSeveral(probe: Probe): Promise<void> {
  const { memory, sessionId, customerId, signal } = probe;
  const heard = turnsHeard(probe);
  await firstHeard(probe, heard);
  const chat = await memory.open({ sessionId, customerId }, { signal });
  const exchange = await chat.begin({ messageId: "check-question", text: "How many?" }, { signal });
  verify((await exchange.save(ANSWER, { signal })) === "stored", "The answer was queued, not stored.");

  const turns = await allOf(memory.turns({ sessionId, consistent: true }, { signal }));
  const answer = turns.slice(-ANSWER.length);
  const isInOrder = ANSWER.every(({ role }, index) => answer[index]?.role === role);
  verify(isInOrder, "The turns of one request were not stored in order.");
  const unheard = new Set(answer.map(({ id }) => id));
  for await (const { id } of heard) if (unheard.delete(id) && unheard.size === 0) return;
  throw new Error("The subscription ended before each turn was heard.");
}

export async function handOff({ memory, sessionId, signal }: Probe): Promise<void> {
  const reason = "A test by manga-memory check. It closes itself.";
  const { handoffId } = await memory.requestHandoff({ sessionId, reason }, { signal });
  verify(handoffId !== null, "The handoff has no id.");
  const open = await memory.updates({ sessionId }, { signal });
  await memory.releaseHandoff({ sessionId, handoffId, outcome: "ABANDONED" }, { signal });
  const closed = await memory.updates({ sessionId, after: open.cursor }, { signal });
  verify(open.status !== "BOT", "The customer's updates do not show the handoff.");
  verify(closed.outcome === "ABANDONED", "The customer's updates do not show that the handoff closed.");
}
