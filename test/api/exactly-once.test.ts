import { describe, expect, test } from "vitest";
import { allTurns, appendAll, contentsOf, newSession, numberedTurns, useStack } from "../support/index.js";

/** How many counted turns a session remembers. */
const K = 16;
const STEPS = ["read the session", "fix the id", "put the turn", "count it"];

const memory = useStack({ proxy: true });

const append = (sessionId: string, input = {}) =>
  memory.orchestrator.appendTurn({ sessionId, responseId: "once", role: "USER", content: "Hello", ...input });

async function expectTurns(sessionId: string, count: number) {
  expect(await allTurns(memory.orchestrator, sessionId)).toHaveLength(count);
  expect(await memory.orchestrator.session({ sessionId })).toMatchObject({ turnCount: count });
}

/** A session that no summariser of an earlier test is still running beside. */
async function quietSession() {
  await memory.stack.idle();
  return newSession(memory.orchestrator);
}

test("an append is four single-item calls", async () => {
  const sessionId = await quietSession();
  const { calls } = await memory.proxy.record(() => append(sessionId));

  expect(calls.map(({ action, sk }) => `${action} ${sk.split("#")[0]}`)).toEqual([
    "GetItem META",
    "UpdateItem DEDUP",
    "PutItem TURN",
    "UpdateItem META",
  ]);
  expect(calls[0].request.ConsistentRead).toBe(true);
});

describe.each(["failBefore", "failAfter", "goDown"] as const)("%s", (fault) => {
  test.each(STEPS)("at '%s', then a retry: one turn, counted once", async (step) => {
    const sessionId = await quietSession();
    memory.proxy[fault]({ skip: STEPS.indexOf(step) });
    await expect(append(sessionId)).rejects.toMatchObject({ errorType: "Unavailable" });
    memory.proxy.reset();

    expect(await append(sessionId)).toMatchObject({ turnCount: 1, turn: { content: "Hello" } });
    await expectTurns(sessionId, 1);
  });

  test("at each call of a repeated append: still one turn, counted once", async () => {
    const sessionId = await quietSession();
    const { turn } = await append(sessionId);
    const { calls } = await memory.proxy.record(() => append(sessionId));

    for (const skip of calls.keys()) {
      memory.proxy[fault]({ skip });
      await expect(append(sessionId), `call ${skip}`).rejects.toMatchObject({ errorType: "Unavailable" });
      memory.proxy.reset();
      expect(await append(sessionId)).toMatchObject({ turn, turnCount: 1, duplicate: true });
    }
    await expectTurns(sessionId, 1);
  });
});

test("50 concurrent appends keep all 50", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const sent = numberedTurns(50);
  const events = await Promise.all(sent.map((turn) => append(sessionId, turn)));

  expect(new Set(contentsOf(await allTurns(memory.orchestrator, sessionId)))).toEqual(
    new Set(sent.map(({ content }) => content)),
  );
  expect(new Set(events.map(({ turnCount }) => turnCount)).size).toBe(50);
  await expectTurns(sessionId, 50);
});

test("20 concurrent copies keep one, and one caller is told that it was first", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const events = await Promise.all(Array.from({ length: 20 }, () => append(sessionId)));

  expect(new Set(events.map(({ turn }) => turn?.id)).size).toBe(1);
  expect(events.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
  await expectTurns(sessionId, 1);
});

test(`a retry is counted after ${K - 1} other turns`, async () => {
  const sessionId = await quietSession();
  memory.proxy.failBefore({ action: "UpdateItem", sk: "META" });
  await expect(append(sessionId)).rejects.toMatchObject({ errorType: "Unavailable" });
  await appendAll(memory.orchestrator, sessionId, numberedTurns(K - 1));

  await append(sessionId);
  await expectTurns(sessionId, K);
});

test(`a stalled attempt is not counted again after its retry and ${K - 1} other turns`, async () => {
  const sessionId = await quietSession();
  const count = memory.proxy.hold({ action: "UpdateItem", sk: "META" });
  const stalled = append(sessionId);
  await count.reached;
  await append(sessionId);
  await appendAll(memory.orchestrator, sessionId, numberedTurns(K - 1));

  count.release();
  await stalled;
  await expectTurns(sessionId, K);
});

test("a copy sent long afterwards is not counted again", async () => {
  const sessionId = await newSession(memory.orchestrator);
  await append(sessionId);
  await appendAll(memory.orchestrator, sessionId, numberedTurns(K + 4));

  expect(await append(sessionId)).toMatchObject({ duplicate: true, turnCount: K + 5 });
  await expectTurns(sessionId, K + 5);
});

test.each([
  { content: "Goodbye" },
  { content: null },
  { role: "ASSISTANT" },
  { author: "someone" },
  { metadata: '{"a":1}' },
])("the same response id with %j is a conflict, and the first turn stays", async (change) => {
  const sessionId = await newSession(memory.orchestrator);
  const { turn } = await append(sessionId);

  await expect(append(sessionId, change)).rejects.toMatchObject({ errorType: "ResponseIdConflict" });
  expect(await allTurns(memory.orchestrator, sessionId)).toEqual([turn]);
  await expectTurns(sessionId, 1);
});

test("a retry may differ in createdAt and pageContext", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const { turn } = await append(sessionId);

  const retry = await append(sessionId, {
    createdAt: new Date().toISOString(),
    pageContext: '{"page":"cart"}',
  });
  expect(retry).toMatchObject({ turn, duplicate: true, turnCount: 1 });
});

test("a turn whose id was fixed but which was never stored is not found", async () => {
  const sessionId = await quietSession();
  memory.proxy.failBefore({ action: "PutItem" });
  await expect(append(sessionId)).rejects.toMatchObject({ errorType: "Unavailable" });

  expect(await memory.orchestrator.turn({ sessionId, responseId: "once" })).toBeNull();
});
