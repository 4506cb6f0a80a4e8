// Calls every field of a throwaway local stack, so that each resolver runs with real contexts.

import { setTimeout as sleep } from "node:timers/promises";
import { Transport } from "../../../client/api/transport.js";
import { MemoryClient } from "../../../client/index.js";
import { agentWith } from "../../throwaway/agent.js";
import type { LocalMemory } from "../../local-stack.js";
import { allOf, type Probe } from "../probe.js";
import { STEPS } from "../steps.js";

const TOUR_MS = 120_000;
const SHORT_LIFE_SECONDS = 8;

async function orchestrate({ memory, sessionId, customerId, signal }: Probe): Promise<void> {
  const chat = await memory.open({ sessionId, customerId, window: "stable" });
  const exchange = await chat.begin({ messageId: "tour", text: "Where is order A-7731?" });
  await exchange.save("It left today.");
  await chat.setState({ cartId: "c-1" });
  await chat.annotate("tour", { vote: "down" });
  await memory.markTurn({ sessionId, responseId: "tour", refusedFiles: [] });
  await memory.turn({ sessionId, responseId: "tour" });
  await memory.session({ sessionId, customerId });
  await memory.resume({ customerId });
  await allOf(memory.customerSessions({ customerId }));

  const { turn } = await memory.appendTurn({ sessionId, responseId: "twice", role: "USER", content: "One." });
  const refused = memory.appendTurn({ sessionId, responseId: "twice", role: "USER", content: "Another." });
  await refused.catch(() => undefined);
  await memory.putSummary({ sessionId, text: "An order was asked for.", throughTurnId: turn.id });
  await memory.summary({ sessionId, throughTurnId: turn.id });
  await memory.blockTurns({ sessionId, responseIds: ["twice"] });
  await memory.redactTurn({ sessionId, turnId: turn.id });
  await memory.redactSession({ sessionId, parts: ["STATE"] }, { signal });
}

async function workAtDesk({ memory, sessionId, signal }: Probe, { outputs }: LocalMemory): Promise<void> {
  const agent = agentWith(outputs.graphqlUrl, outputs.tokens.agent);
  const supervisor = agentWith(outputs.graphqlUrl, outputs.tokens.supervisor);
  const heard = memory.onHandoff({ sessionId }, { signal }).next();
  heard.catch(() => undefined);

  await supervisor.setPresence({ available: true });
  await agent.agents();
  const handoffId = (await memory.requestHandoff({ sessionId, reason: "A refund." })).handoffId ?? "";
  await agent.handoffs();
  await agent.claimHandoff({ sessionId });
  await agent.reply({ sessionId, content: "I will look." });
  await agent.addNote({ sessionId, noteId: "tour", text: "Paid twice." });
  await agent.notes({ sessionId });
  const author = { authorId: "tour", authorName: "Tour", createdAt: new Date().toISOString() };
  await memory.restoreNote({ sessionId, noteId: "restored", text: "A regular.", ...author });
  await supervisor.redactNote({ sessionId, noteId: "tour" });
  await agent.transferHandoff({ sessionId, handoffId, agentId: supervisor.agentId });
  await supervisor.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });
  await memory.rateHandoff({ sessionId, handoffId, rating: 2, comment: "Slow." });
  await supervisor.handoffs({ status: "CLOSED" });
  await supervisor.closedHandoffs({ sessionId, since: new Date(0).toISOString() });
  await memory.redactSession({ sessionId, parts: ["RATING_COMMENT"] });
  await supervisor.sessions({ flagged: true });
  await supervisor.replacedAnswers({ sessionId });
  await supervisor.markReviewed({ sessionId });
}

/** Gives the time at which the session expires, with its handoff still open. */
async function leaveWaiting({ memory }: Probe, sessionId: string, ttlSeconds: number): Promise<number> {
  const { expiresAt } = await memory.startSession({ sessionId, ttlSeconds });
  await memory.requestHandoff({ sessionId, reason: "Nobody comes." });
  return Date.parse(expiresAt);
}

async function remove({ memory, sessionId, customerId }: Probe): Promise<void> {
  await allOf(memory.exportCustomer({ customerId }));
  await memory.clearSession({ sessionId });
  const { erasureId } = await memory.eraseSession({ sessionId });
  await memory.erasure({ erasureId });
  await memory.sessionErasures({ sessionId });
}

export async function tour(local: LocalMemory): Promise<void> {
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, AbortSignal.timeout(TOUR_MS)]);
  const options = { outputs: local.outputs, metrics: false } as const;
  const probe = {
    memory: new MemoryClient(options),
    transport: new Transport(options),
    sessionId: "tour",
    customerId: "tourist",
    signal,
  };
  try {
    const expiry = await leaveWaiting(probe, "overwritten", SHORT_LIFE_SECONDS);
    // The last step only waits for a Lambda.
    for (const step of STEPS.slice(0, -1)) await step.run(probe);
    await orchestrate(probe);
    await workAtDesk(probe, local);
    await remove(probe);

    // One handoff is closed by a new session that takes its id, and another by the schedule.
    await sleep(Math.max(expiry - Date.now(), 0) + 1000);
    await probe.memory.startSession({ sessionId: "overwritten" });
    await leaveWaiting(probe, "overdue", SHORT_LIFE_SECONDS);
    await local.stack.runSchedules();
  } finally {
    ending.abort();
  }
}
