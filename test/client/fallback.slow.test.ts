import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import type { Context } from "../../client/index.js";
import { fitted } from "../../client/exchange/window.js";
import { mentions } from "../privacy/support.js";
import { newSession, useStack } from "../support/index.js";
import { startRedis } from "./redis.js";
import { converse, down, newIds, PATIENT, rig, storedTexts, textsOf } from "./support.js";

const stack = useStack({ proxy: true });
const load = async (memory, ids: object) => (await memory.open(ids)).load();
const sourceOf = async (memory, ids: object) => (await load(memory, ids)).source;
const skipAhead = (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);
afterEach(() => void vi.useRealTimers());

async function rigWithRedis() {
  const server = await startRedis();
  return { ...server, ...(await rig(stack, { cache: { redis: server.redis, redisTimeoutMs: PATIENT } })) };
}

test("a failed load falls back to this process, then Redis, then no turns, and says which", async () => {
  const { memory, another, api, recordsOf } = await rigWithRedis();
  const ids = newIds();
  await converse(memory, ids, 1);
  api.fault = down;

  const [own, shared, none] = [
    await load(memory, ids),
    await load(another(), ids),
    await load(another({ cache: {} }), ids),
  ];
  expect([own, shared, none].map(textsOf)).toEqual([["q1", "a1"], ["q1", "a1"], []]);
  expect([own, shared, none].map(({ degraded }) => degraded)).toEqual([true, true, true]);
  expect([own.notice, shared.notice, none.notice]).toEqual([
    undefined,
    undefined,
    expect.stringContaining("starting fresh"),
  ]);
  expect([own, shared, none].map(({ source }) => source)).toEqual(["process", "redis", "empty"]);
  expect(recordsOf("memory_load_failure").map(({ fallback }) => fallback)).toEqual([
    "process",
    "redis",
    "empty",
  ]);
});

test("processes that share Redis carry on one another's conversation, and know what was answered", async () => {
  const { memory, another, api } = await rigWithRedis();
  const ids = { ...newIds(), maxTurns: 4 };
  await converse(memory, ids, 1);
  api.fault = down;
  await converse(another(), ids, 2);

  const turn = await (await memory.open(ids)).begin({ messageId: "m3", text: "q3" });
  expect([textsOf(turn), turn.context.omittedTurns]).toEqual([["a1", "q2", "a2", "q3"], 1]);
  expect((await (await memory.open(ids)).begin({ messageId: "m2", text: "q2" })).previousReply).toBe("a2");
});

test.each(["stop", "freeze"])("a chat goes on after Redis's %s", async (fault) => {
  const parts = await rigWithRedis();
  const memory = parts.another({ cache: { redis: parts.redis, redisTimeoutMs: 50 } });
  const ids = newIds();
  await parts[fault]();
  expect((await converse(memory, ids, 1)).saved).toBe("stored");
  parts.api.fault = down;
  expect(await sourceOf(memory, ids)).toBe("process");
});

test("a message that was stored is not queued because its load failed", async () => {
  const { memory, sqs } = await rig(stack);
  const ids = newIds();
  await converse(memory, ids, 1);
  stack.proxy.throttle({
    action: "Query",
    where: mentions(ids.sessionId),
  });
  const { turn, saved } = await converse(memory, ids, 2);
  expect([turn.source, turn.saved, saved, sqs.bodies]).toEqual(["process", "stored", "stored", []]);
  expect(textsOf(turn)).toEqual(["q1", "a1", "q2", "a2"]);
});

test("a load from one attempt and a save from the next make a whole context", async () => {
  const { memory } = await rig(stack);
  const ids = newIds();
  await converse(memory, ids, 1);
  const where = mentions(ids.sessionId);
  stack.proxy.failBefore({ action: "GetItem", where });
  const { hits } = stack.proxy.failBefore({ action: "Query", where, skip: 2 });
  const { turn } = await converse(memory, ids, 2);
  expect([hits.length, turn.source, turn.saved]).toEqual([1, "api", "stored"]);
  expect(textsOf(turn)).toEqual(["q1", "a1", "q2", "a2"]);
});

test("a message that comes again finds its answer, though an earlier attempt's window lacks both", async () => {
  const { memory, another } = await rig(stack);
  const ids = newIds();
  for (const n of [1, 2]) await converse(memory, ids, n);
  const chat = await another().open({ ...ids, maxTurns: 1 });
  const where = mentions(ids.sessionId);
  stack.proxy.failBefore({ action: "GetItem", where });
  const { hits } = stack.proxy.failBefore({ action: "Query", where, skip: 2 });
  const turn = await chat.begin({ messageId: "m1", text: "q1" });
  expect([hits.length, turn.degraded, turn.previousReply]).toEqual([1, false, "a1"]);
});

test("a clock that is behind cannot date a queued turn before the context's", async () => {
  const { memory, api } = await rig(stack);
  const ids = newIds();
  await converse(memory, ids, 1);
  api.fault = down;
  skipAhead(-60);
  await converse(memory, ids, 2);
  vi.useRealTimers();
  await expect.poll(() => storedTexts(stack, ids.sessionId)).toEqual(["q1", "a1", "q2", "a2"]);
});

describe("a cache never answers", () => {
  test("for another customer, or a guest", async () => {
    const { memory, another, api } = await rigWithRedis();
    const [known, unstarted] = [newIds(), newIds()];
    await converse(memory, known, 1);
    api.fault = down;
    await converse(memory, unstarted, 1);
    for (const client of [memory, another()]) {
      for (const customerId of ["someone-else", undefined]) {
        await expect(load(client, { ...known, customerId })).rejects.toMatchObject({
          errorType: "SessionIdConflict",
        });
        expect(textsOf(await load(client, { ...unstarted, customerId }))).toEqual([]);
      }
    }
  });

  test.each([
    ["its own life", {}, 301],
    ["the session's", { ttlSeconds: 200 }, 202],
  ])("past %s, however busy the chat", async (_, start, seconds) => {
    const { memory, another, api, redis } = await rigWithRedis();
    const ids = { ...newIds(), ...start };
    await converse(memory, ids, 1);
    const [key] = await redis.keys("*:context:*");
    expect(await redis.ttl(key)).toBeLessThan(seconds);
    api.fault = down;
    skipAhead(100);
    expect((await converse(memory, ids, 2)).turn.source).toBe("process");
    skipAhead(seconds - 100);
    expect([await sourceOf(memory, ids), await sourceOf(another(), ids)]).toEqual(["empty", "empty"]);
  });

  test.each([
    ["eraseCustomer", ({ customerId }) => ({ customerId })],
    ["eraseSession", ({ sessionId }) => ({ sessionId })],
    ["clearSession", ({ sessionId }) => ({ sessionId })],
    ["redactTurn", ({ sessionId }, turnId) => ({ sessionId, turnId })],
  ])("after another process's %s, even if a late save writes the context back", async (method, argsOf) => {
    const { memory, another, api } = await rigWithRedis();
    const [ids, bystander] = [newIds(), newIds()];
    await converse(memory, bystander, 1);
    const turn = await (await memory.open(ids)).begin({ messageId: "m1", text: "q1" });
    await another()[method](argsOf(ids, turn.context.turns[0].id));
    api.fault = down;
    await turn.save("a1");
    expect([await sourceOf(memory, ids), await sourceOf(another(), ids)]).toEqual(["empty", "empty"]);
    expect(await sourceOf(another(), bystander)).toBe("redis");
  });

  test.each([load, (memory, ids) => memory.session(ids).catch(({ errorType }) => errorType)])(
    "once a call has found the session erased",
    async (look) => {
      const { memory, api, redis } = await rigWithRedis();
      const ids = newIds();
      await converse(memory, ids, 1);
      await stack.privacy.eraseSession({ sessionId: ids.sessionId });
      expect(JSON.stringify(await look(memory, ids))).not.toContain("q1");
      api.fault = down;
      expect(await sourceOf(memory, ids)).toBe("empty");
      expect(await redis.keys("*:context:*")).toEqual([]);
    },
  );

  test.each(["not JSON", '{"v":3,"context":{}}'])("from an entry that is %s", async (entry) => {
    const { memory, another, api, redis } = await rigWithRedis();
    const ids = newIds();
    await converse(memory, ids, 1);
    await redis.set((await redis.keys("*:context:*"))[0], entry);
    api.fault = down;
    expect(await sourceOf(another(), ids)).toBe("empty");
  });
});

test("the process keeps only the latest contexts that fit its bound", async () => {
  const { memory, api } = await rig(stack, { cache: { maxBytes: 6000 } });
  const chats = Array.from({ length: 5 }, newIds);
  for (const ids of chats) await converse(memory, ids, 1);
  api.fault = down;
  expect([await sourceOf(memory, chats[0]), await sourceOf(memory, chats[4])]).toEqual(["empty", "process"]);
});

test("a cached context is cut to the same window as the API's", async () => {
  const { memory } = await rig(stack);
  const turns = fc
    .sample(fc.string({ unit: "grapheme", maxLength: 30 }), { seed: 5, numRuns: 7 })
    .map((content) => ({ content }));
  const sessionId = await newSession(stack.orchestrator, { turns });
  const whole = await memory.context({ sessionId });
  const windows = fc.record({
    maxTurns: fc.integer({ min: 1, max: 8 }),
    maxTokens: fc.integer({ min: 60, max: 160 }),
  });
  const shape = ({ turns, omittedTurns }: Pick<Context, "omittedTurns"> & { turns: unknown }) => ({
    turns,
    omittedTurns,
  });
  await fc.assert(
    fc.asyncProperty(windows, async (window) => {
      expect(shape(fitted(whole, window))).toEqual(shape(await memory.context({ sessionId, ...window })));
    }),
    { seed: 5, numRuns: 25 },
  );
});

describe("the circuit breaker", () => {
  async function tripped() {
    const parts = await rig(stack, { maxAttempts: 1, breaker: { failures: 3, pauseMs: 200_000 } });
    parts.api.fault = down;
    for (let n = 0; n < 5; n++) await load(parts.memory, newIds());
    return parts;
  }

  test("skips the API after repeated failures, and goes back to it after its pause", async () => {
    const { memory, api, recordsOf } = await tripped();
    api.fault = undefined;
    const { turn, saved } = await converse(memory, {}, 1);
    expect([turn.notice, saved]).toEqual([expect.stringContaining("starting fresh"), "queued"]);
    expect(api.bodies).toHaveLength(3);
    expect(recordsOf("memory_load_failure")).toHaveLength(6);

    skipAhead(201);
    expect(await sourceOf(memory, newIds())).toBe("api");
    expect((await converse(memory, newIds(), 1)).saved).toBe("stored");
  });

  test("lets a turn through when the queue is down", async () => {
    const { memory, api, sqs } = await tripped();
    const sessionId = await newSession(stack.orchestrator);
    [api.fault, sqs.fault] = [undefined, down];
    expect((await converse(memory, { sessionId }, 1)).saved).toBe("stored");
    expect(await storedTexts(stack, sessionId)).toEqual(["q1", "a1"]);
  });

  test("takes no refusal for a failure", async () => {
    const { memory } = await rig(stack, { breaker: { failures: 1 } });
    const ids = newIds();
    await converse(memory, ids, 1);
    await expect(load(memory, { ...ids, customerId: "other" })).rejects.toMatchObject({
      errorType: "SessionIdConflict",
    });
    expect(await sourceOf(memory, ids)).toBe("api");
  });
});
