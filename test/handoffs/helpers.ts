import { type Caller, newSession, type TestStack, uniqueId } from "../support/index.js";

/** A new session in the queue. */
export async function waiting(memory: TestStack, request: object = {}, session: object = {}) {
  const sessionId = await newSession(memory.orchestrator, { ...session });
  const { handoffId } = await memory.orchestrator.requestHandoff({ sessionId, reason: "Refund", ...request });
  return { sessionId, handoffId };
}

/** A new session that `memory.agent` holds. */
export async function claimed(memory: TestStack, session: object = {}) {
  const handoff = await waiting(memory, {}, session);
  await memory.agent.claimHandoff({ sessionId: handoff.sessionId });
  return handoff;
}

/** The session ids on each page of the queue. */
export async function queuePages(caller: Caller, args: object = {}) {
  const pages = [];
  let nextToken;
  do {
    const page = await caller.handoffs({ ...args, nextToken });
    pages.push(page.items.map(({ sessionId }) => sessionId));
    nextToken = page.nextToken;
  } while (nextToken);
  return pages;
}

export const CONFLICT = { errorType: "HandoffConflict" };

/** Changes the stored handoff, as time passing would. */
export async function amend(memory: TestStack, sessionId: string, changes: object) {
  const handoff = (await memory.table.get(sessionId))?.handoff;
  await memory.table.set(sessionId, "META", "handoff", { ...handoff, ...changes });
}

/** A session's events so far, each as its type and its detail. */
export const eventsOf = (memory: TestStack, sessionId: string) =>
  memory.events
    .filter(({ detail }) => detail.sessionId === sessionId)
    .map((event) => ({ type: event["detail-type"], ...event.detail }));

/** A new agent who is at their desk. */
export async function availableAgent(memory: TestStack, name: string) {
  const caller = await memory.user(uniqueId("agent"), ["agents"], name);
  const { agentId } = await caller.setPresence({ available: true });
  return { caller, agentId };
}

/** As if the agent's last heartbeat were over two minutes old. */
export const lapse = (memory: TestStack, agentId: string) =>
  memory.table.client.update({
    TableName: memory.table.name,
    Key: { pk: "PRESENCE", sk: `AGENT#${agentId}` },
    UpdateExpression: "SET #ttl = :past",
    ExpressionAttributeNames: { "#ttl": "ttl" },
    ExpressionAttributeValues: { ":past": Math.floor(Date.now() / 1000) - 1 },
  });
