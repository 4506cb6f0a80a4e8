import { describe, expect, test } from "vitest";
import {
  allTurns,
  appendAll,
  contentsOf,
  newSession,
  numberedTurns,
  uniqueId,
  useStack,
} from "../support/index.js";

const HOUR_MS = 3_600_000;

const memory = useStack();

async function expiredSession(input = {}) {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(2), ...input });
  await memory.table.expire(sessionId);
  return sessionId;
}

describe("past its ttl, and still in the table", () => {
  test.each([
    ["session", {}],
    ["context", {}],
    ["context", { consistent: true }],
    ["turns", {}],
    ["turn", { responseId: "r1" }],
    ["onTurn", {}],
    ["updateSession", { pageContext: "{}" }],
    ["updateSession", { customerId: "late" }],
    ["appendTurn", { responseId: "new", role: "USER", content: "Anyone there?" }],
    ["appendTurn", numberedTurns(1)[0]],
  ] as const)("%s %j is SessionExpired, and changes nothing", async (field, args) => {
    const sessionId = await expiredSession();
    const before = await memory.table.items(sessionId);

    await expect(memory.orchestrator[field]({ sessionId, ...args })).rejects.toMatchObject({
      errorType: "SessionExpired",
    });
    expect(before).toHaveLength(5);
    expect(await memory.table.items(sessionId)).toEqual(before);
  });

  test("customerSessions and resume pass over it", async () => {
    const customerId = uniqueId("customer");
    const live = await newSession(memory.orchestrator, { customerId });
    for (let expired = 0; expired < 12; expired++) await expiredSession({ customerId });

    expect((await memory.orchestrator.customerSessions({ customerId })).items).toMatchObject([
      { sessionId: live },
    ]);
    expect(await memory.orchestrator.resume({ customerId })).toMatchObject({ session: { sessionId: live } });

    await memory.table.expire(live);
    expect((await memory.orchestrator.customerSessions({ customerId })).items).toEqual([]);
    expect(await memory.orchestrator.resume({ customerId })).toBeNull();
  });

  test("its id starts a new, empty session, in which old response ids are free", async () => {
    const [former, customerId] = [uniqueId("customer"), uniqueId("customer")];
    const sessionId = await expiredSession({ customerId: former, pageContext: '{"page":"old"}' });

    const session = await memory.orchestrator.startSession({ sessionId, customerId });
    expect(session).toMatchObject({ customerId, turnCount: 0, pageContext: null });
    expect(await memory.orchestrator.context({ sessionId })).toMatchObject({ turns: [], summary: null });
    expect(await memory.orchestrator.turn({ sessionId, responseId: "r1" })).toBeNull();
    expect(await memory.orchestrator.resume({ customerId: former })).toBeNull();

    const events = await appendAll(memory.orchestrator, sessionId, [
      { responseId: "r1", content: "A new start" },
    ]);
    expect(events).toMatchObject([{ duplicate: false, turnCount: 1 }]);
    await memory.stack.idle();
    expect(contentsOf(await allTurns(memory.orchestrator, sessionId))).toEqual(["A new start"]);
  });
});

test("ttlSeconds ends a session by the clock", async () => {
  const sessionId = await newSession(memory.orchestrator, { ttlSeconds: 1 });

  await expect
    .poll(() => memory.orchestrator.session({ sessionId }).catch((error: unknown) => error))
    .toMatchObject({ errorType: "SessionExpired" });
  expect(await memory.table.get(sessionId)).toBeDefined();
});

test.each([
  [{}, "GUEST", 24],
  [{ customerId: "c" }, "STANDARD", 48],
  [{ customerId: "c", tier: "PREMIUM" }, "PREMIUM", 72],
  [{ customerId: "c", ttlSeconds: 7200 }, "STANDARD", 2],
])("a session started with %j is %s, and kept %i hours", async (input, tier, hours) => {
  const session = await memory.orchestrator.startSession(input);

  expect(session.tier).toBe(tier);
  expect((Date.parse(session.expiresAt) - Date.parse(session.createdAt)) / HOUR_MS).toBeCloseTo(hours, 3);
});

test("every item has the session's ttl, which neither a turn nor signing in extends", async () => {
  const { sessionId, expiresAt } = await memory.orchestrator.startSession({ ttlSeconds: 600 });
  await memory.orchestrator.updateSession({ sessionId, customerId: uniqueId("customer") });
  await appendAll(memory.orchestrator, sessionId, numberedTurns(2));

  const ttls = (await memory.table.items(sessionId)).map(({ ttl }) => ttl);
  expect(ttls).toEqual(Array(5).fill(Date.parse(expiresAt) / 1000));
});
