import { beforeAll, expect, test } from "vitest";
import { agentsIn, LOBBY_KEY, positionIn } from "../../model/lobby.js";
import { presenceKey } from "../../model/presence.js";
import { availableAgent, waiting } from "../handoffs/helpers.js";
import { putAll } from "../privacy/support.js";
import { contentsOf, newSession, useStack } from "../support/index.js";
import { browserOf } from "./support.js";

const memory = useStack({ proxy: true });
let bystander: string;
beforeAll(async () => void (bystander = await newSession(memory.orchestrator)));

async function standingOf(sessionId: string) {
  await memory.stack.idle();
  const { position, agentsOnline } = await memory.orchestrator.updates({ sessionId });
  return { position, agentsOnline };
}

test("the place in line follows each move, even while the index has not shown it yet", async () => {
  const [first, second] = [await waiting(memory), await waiting(memory)];
  expect((await standingOf(second.sessionId)).position).toBe(2);
  const urgent = await waiting(memory, { priority: 5 });
  expect((await standingOf(second.sessionId)).position).toBe(3);

  const { handoff_rank, ttl } = await memory.table.get(urgent.sessionId);
  const stale = {
    session_id: { S: urgent.sessionId },
    handoff_rank: { S: handoff_rank },
    ttl: { N: `${ttl}` },
  };
  const lag = memory.proxy.rewrite({ where: ({ request }) => !!request.IndexName }, (body) => ({
    ...body,
    Items: [stale, ...body.Items],
  }));
  await memory.agent.claimHandoff({ sessionId: urgent.sessionId });
  expect((await standingOf(second.sessionId)).position).toBe(2);
  expect(lag.hits).toHaveLength(1);

  for (const handoff of [first, second])
    await memory.orchestrator.releaseHandoff({ ...handoff, outcome: "ABANDONED" });
});

test("an agent counts at once when they come or go, and by the next minute when they fall silent", async () => {
  expect((await standingOf(bystander)).agentsOnline).toBe(0);
  const [mika, ren] = [await availableAgent(memory, "Mika"), await availableAgent(memory, "Ren")];
  expect((await standingOf(bystander)).agentsOnline).toBe(2);
  const steady = await memory.proxy.record(() => mika.caller.setPresence({ available: true }));
  expect(steady.calls.map(({ action }) => action)).toEqual(["GetItem", "PutItem"]);
  await mika.caller.setPresence({ available: false });
  expect((await standingOf(bystander)).agentsOnline).toBe(1);

  await putAll(memory, [{ ...presenceKey(ren.agentId), available: true, ttl: 1 }]);
  await memory.runSchedules();
  expect((await standingOf(bystander)).agentsOnline).toBe(0);
});

test("a browser reads no shared key until its customer is in line", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const browser = await browserOf(memory, sessionId);
  const { result, calls } = await memory.proxy.record(() => browser.updates({ sessionId }));
  expect(result.agentsOnline).toBeNull();
  expect(calls.map(({ action, sk }) => `${action} ${sk}`)).toEqual(["GetItem META", "Query "]);

  const { handoffId } = await memory.orchestrator.requestHandoff({ sessionId, reason: "Refund" });
  expect(await browser.updates({ sessionId })).toMatchObject({ position: 1, agentsOnline: 0 });
  await memory.orchestrator.releaseHandoff({ sessionId, handoffId, outcome: "ABANDONED" });
});

test("if the lobby cannot be read, the turns still come", async () => {
  const { sessionId, handoffId } = await waiting(memory, {}, { turns: [{ content: "Hello" }] });
  await memory.stack.idle();
  const throttle = memory.proxy.throttle({ sk: LOBBY_KEY.sk });
  const updates = await memory.orchestrator.updates({ sessionId });
  expect(updates).toMatchObject({ status: "WAITING", position: null, agentsOnline: null });
  expect(contentsOf(updates.turns)).toEqual(["Hello"]);
  throttle.remove();
  await memory.orchestrator.releaseHandoff({ sessionId, handoffId, outcome: "ABANDONED" });
});

test("a figure that the schedule has stopped renewing is not known", () => {
  const lobby = { places: ["1"], places_at: 0, agents: 4, agents_at: 0 };
  expect([positionIn(lobby, "2", 180_000), agentsIn(lobby, 180_000)]).toEqual([2, 4]);
  expect([positionIn(lobby, "2", 180_001), agentsIn(lobby, 180_001)]).toEqual([undefined, undefined]);
});
