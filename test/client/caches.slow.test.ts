// What the caches hold after an erasure, and when several processes write to them.

import { describe, expect, test } from "vitest";
import { uniqueId, useStack } from "../support/index.js";
import { begin, labelOf, loop, saveInOutage } from "./answers.js";
import { startRedis } from "./redis.js";
import { converse, down, newIds, PATIENT, rig, swallowing, textsOf } from "./support.js";

const stack = useStack();
const load = async (memory, ids: object) => (await memory.open(ids)).load();

async function rigWithRedis() {
  const { redis } = await startRedis();
  const everything = async () =>
    (await Promise.all((await redis.keys("*")).map((key) => redis.get(key)))).join();
  return { redis, everything, ...(await rig(stack, { cache: { redis, redisTimeoutMs: PATIENT } })) };
}

test.each([
  ["the client", (memory, ids) => memory.updateSession(ids)],
  ["a chat", (memory, ids) => load(memory, ids)],
  ["another program", (_, ids) => stack.orchestrator.updateSession(ids)],
])("a guest who was signed in by %s, and then erased, gets nothing in an outage", async (_, signIn) => {
  const { memory, another, api, everything } = await rigWithRedis();
  const ids = newIds();
  const guest = { sessionId: ids.sessionId };
  await converse(memory, guest, 1);
  await signIn(another(), ids);
  await another().eraseCustomer({ customerId: ids.customerId });
  api.fault = down;
  expect([textsOf(await load(memory, guest)), textsOf(await load(another(), guest))]).toEqual([[], []]);
  expect(await everything()).not.toContain("q1");
});

test("a guest's copy is void from the sign-in, whoever erases the customer later", async () => {
  const { memory, api } = await rig(stack);
  const ids = newIds();
  await converse(memory, { sessionId: ids.sessionId }, 1);
  await memory.updateSession(ids);
  api.fault = down;
  expect(textsOf(await load(memory, { sessionId: ids.sessionId }))).toEqual([]);
});

test("a customer's erasure deletes the copy of a session that starts while the call is on its way", async () => {
  const { memory, another, api, everything } = await rigWithRedis();
  const ids = newIds();
  api.fault = async (forward) => {
    api.fault = undefined;
    const reply = await forward();
    await converse(memory, ids, 1);
    expect(await everything()).toContain("q1");
    return reply;
  };
  expect(await another().eraseCustomer({ customerId: ids.customerId })).toMatchObject({ sessionIds: [] });
  expect(await everything()).not.toContain("q1");
});

describe.each([
  ["eraseCustomer", ({ customerId }) => ({ customerId })],
  ["eraseSession", ({ sessionId }) => ({ sessionId })],
  ["clearSession", ({ sessionId }) => ({ sessionId })],
  ["redactTurn", ({ sessionId }, turnId) => ({ sessionId, turnId })],
  ["redactSession", ({ sessionId }) => ({ sessionId, parts: ["PAGE_CONTEXT"] })],
])("%s deletes the text from Redis", (method, argsOf) => {
  test.each(["before", "just before"])("and it stays so, %s an open exchange writes", async (when) => {
    const { another, api, redis, everything } = await rigWithRedis();
    const [ids, secret] = [newIds(), uniqueId("secret")];
    let beforeNextWrite;
    const interrupted = {
      get: (key) => redis.get(key),
      del: (key) => redis.del(key),
      setEx: async (key, seconds, value) => {
        await beforeNextWrite?.();
        return redis.setEx(key, seconds, value);
      },
    };
    const exchange = await begin(
      another({ cache: { redis: interrupted, redisTimeoutMs: PATIENT } }),
      ids,
      secret,
    );
    expect(await everything()).toContain(secret);

    const remove = async () => {
      await another()[method](argsOf(ids, exchange.context.turns[0].id));
      expect(await everything()).not.toContain(secret);
    };
    if (when === "before") {
      await remove();
      api.fault = down;
    } else beforeNextWrite = remove;
    await exchange.save("a1");
    expect(await everything()).not.toContain(secret);
  });
});

test("a customer's erasure deletes a conversation that only Redis knows of", async () => {
  const { memory, another, api, sqs, everything } = await rigWithRedis();
  const [ids, secret] = [newIds(), uniqueId("secret")];
  api.fault = (forward, body) => (body.includes("eraseCustomer") ? forward() : undefined);
  sqs.fault = swallowing;
  await begin(memory, ids, secret);
  expect(await everything()).toContain(secret);
  await another().eraseCustomer({ customerId: ids.customerId });
  expect(await everything()).not.toMatch(new RegExp(`${secret}|${ids.customerId}`));
});

test("a slow exchange's save keeps the turns that another process has cached since", async () => {
  const { memory, another, api } = await rigWithRedis();
  const ids = newIds();
  const slow = await begin(memory, ids, "q1");
  await converse(another(), ids, 2);
  await slow.save("a1", { shown: true });
  api.fault = down;
  for (const client of [memory, another()]) {
    expect(textsOf(await load(client, ids))).toEqual(["q1", "q2", "a2", "a1"]);
  }
});

test("a fresh load leaves out of the cache what was cleared or redacted elsewhere", async () => {
  const { memory, api } = await rigWithRedis();
  const ids = newIds();
  const { sessionId } = ids;
  await converse(memory, ids, 1);
  await stack.orchestrator.clearSession({ sessionId });
  const { turn } = await converse(memory, ids, 2);
  await stack.privacy.redactTurn({ sessionId, turnId: turn.context.turns[0].id });
  await load(memory, ids);
  api.fault = down;
  expect(textsOf(await load(memory, ids))).toEqual([null, "a2"]);
});

test("a queued turn stays in the cache through a fresh load, unless the session has been cleared since", async () => {
  const { memory, api, sqs, everything } = await rigWithRedis();
  const ids = newIds();
  await converse(memory, ids, 1);
  [api.fault, sqs.fault] = [down, swallowing];
  await begin(memory, ids, "still queued");
  api.fault = undefined;
  await load(memory, ids);
  expect(await everything()).toContain("still queued");

  await stack.orchestrator.clearSession({ sessionId: ids.sessionId });
  await converse(memory, ids, 2);
  expect(await everything()).not.toContain("still queued");
});

test("an exchange that cannot read Redis does not write to it", async () => {
  const { another, redis, everything } = await rigWithRedis();
  const [ids, secret] = [newIds(), uniqueId("secret")];
  const failing = {
    get: (key) => redis.get(key),
    del: (key) => redis.del(key),
    setEx: (...args) => redis.setEx(...args),
  };
  const exchange = await begin(another({ cache: { redis: failing } }), ids, secret);
  await another().redactTurn({ sessionId: ids.sessionId, turnId: exchange.context.turns[0].id });
  failing.get = () => Promise.reject(new Error("Too slow."));
  await exchange.save("a1");
  expect(await everything()).not.toContain(secret);
});

test("a queued call stays in an outage's context when the rest of its answer was stored", async () => {
  const { memory, api, sqs } = await rigWithRedis();
  const ids = newIds();
  const exchange = await begin(memory, ids);
  const [call, ...rest] = loop("a");
  await saveInOutage({ api, sqs }, exchange, call);
  sqs.fault = down;
  for (const turn of rest) await exchange.save(turn);
  api.fault = down;
  expect((await load(memory, ids)).context.turns.map(labelOf)).toEqual([
    "q1",
    "call a",
    "result a",
    "reply a",
  ]);
});
