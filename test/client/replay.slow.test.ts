import { createHash } from "node:crypto";
import { SQS } from "@aws-sdk/client-sqs";
import { describe, expect, test } from "vitest";
import { completed, holdSweeps, metricLines, QUICK_SETTLE } from "../privacy/support.js";
import { uniqueId, useStack } from "../support/index.js";
import { converse, deadLetters, down, drained, newIds, rig, storedTexts } from "./support.js";

const stack = useStack({ proxy: true, environment: QUICK_SETTLE });
const md5 = (text: string) => createHash("md5").update(text).digest("hex");
const countOf = (metric: string) => metricLines(stack, metric).length;

function send(MessageBody: string) {
  const { sqsEndpoint: endpoint, region, credentials, writeBehindQueueUrl: QueueUrl } = stack.outputs;
  const sqs = new SQS({
    endpoint,
    region,
    credentials: credentials.orchestrator,
    useQueueUrlAsEndpoint: false,
  });
  return sqs.sendMessage({ QueueUrl, MessageBody });
}

/** A client in an outage, whose queued messages wait in `held` until `deliver` is called. */
async function outage() {
  const parts = await rig(stack);
  const held: string[] = [];
  const start = () => {
    parts.api.fault = down;
    parts.sqs.fault = (_, body) => {
      const { MessageBody } = JSON.parse(body);
      held.push(MessageBody);
      return { status: 200, body: JSON.stringify({ MD5OfMessageBody: md5(MessageBody) }) };
    };
  };
  const deliver = async (bodies = held.splice(0)) => {
    const [dropped, replayed, dead] = [
      countOf("saves_dropped"),
      countOf("saves_replayed"),
      deadLetters(stack).length,
    ];
    for (const body of bodies) await send(body);
    await drained(stack);
    const outcome = () => ({
      dropped: countOf("saves_dropped") - dropped,
      replayed: countOf("saves_replayed") - replayed,
      dead: deadLetters(stack).length - dead,
    });
    // A function's log can trail its reply.
    await expect.poll(() => Object.values(outcome()).reduce((a, b) => a + b)).toBe(bodies.length);
    return outcome();
  };
  return { ...parts, held, start, deliver };
}

describe("a turn queued before an erasure is never stored", () => {
  test.each([
    ["eraseCustomer", "customerId", true],
    ["eraseCustomer", "customerId", false],
    ["eraseSession", "sessionId", true],
    ["eraseSession", "sessionId", false],
  ])("after %s(%s), whether the session existed (%s) or not", async (erase, key, existed) => {
    const { memory, start, deliver } = await outage();
    const ids = newIds();
    if (existed) await converse(memory, ids, 1);
    start();
    const turn = await (await memory.open(ids)).begin({ messageId: "m2", text: "q2" });
    await completed(stack.privacy, await stack.privacy[erase]({ [key]: ids[key] }));
    // It comes after the erasure, but answers a message from before.
    await turn.save("a2");

    const { result, calls } = await stack.proxy.record(deliver);
    expect(result).toEqual({ dropped: 2, replayed: 0, dead: 0 });
    expect(calls.filter(({ sk }) => /^(TURN|DEDUP)#/.test(sk))).toEqual([]);
    expect(await stack.table.items(ids.sessionId)).toHaveLength(existed ? 1 : 0);
  });

  test("even if the erasure comes between the replay's look and the session's start", async () => {
    const { memory, start, deliver } = await outage();
    const ids = newIds();
    start();
    await (await memory.open(ids)).begin({ messageId: "m1", text: "q1" });
    const starting = stack.proxy.hold({ action: "PutItem", sk: "META" });
    const sweep = holdSweeps(stack);

    const delivery = deliver();
    await starting.reached;
    const erasure = await stack.privacy.eraseCustomer({ customerId: ids.customerId });
    starting.release();
    expect(await delivery).toMatchObject({ dropped: 1 });
    sweep.release();
    await completed(stack.privacy, erasure);
    expect(stack.proxy.calls.filter(({ sk }) => sk.startsWith("TURN#"))).toEqual([]);
    expect(JSON.stringify(await stack.table.scan())).not.toContain(ids.customerId);
  });

  test("nor is the session that the replay starts just after that id's erasure", async () => {
    const { memory, start, deliver } = await outage();
    const ids = newIds();
    start();
    await (await memory.open(ids)).begin({ messageId: "m1", text: "q1" });
    const looked = stack.proxy.hold({ action: "GetItem", sk: "META" }, "after");
    const sweep = holdSweeps(stack);

    const delivery = deliver();
    await looked.reached;
    const erasure = await stack.privacy.eraseSession({ sessionId: ids.sessionId });
    looked.release();
    expect(await delivery).toMatchObject({ dropped: 1 });
    sweep.release();
    await completed(stack.privacy, erasure);
    expect(JSON.stringify(await stack.table.scan())).not.toContain(ids.customerId);
  });

  test("while a turn from after it is", async () => {
    const { memory, start, deliver } = await outage();
    const ids = newIds();
    await completed(stack.privacy, await stack.privacy.eraseCustomer({ customerId: ids.customerId }));
    start();
    await converse(memory, ids, 1);
    expect(await deliver()).toMatchObject({ replayed: 2 });
  });
});

test.each([
  ["cleared", (sessionId: string) => stack.orchestrator.clearSession({ sessionId })],
  ["expired", (sessionId: string) => stack.table.expire(sessionId)],
])("the turns of a session that has %s are dropped and counted", async (_, end) => {
  const { memory, start, deliver } = await outage();
  const ids = newIds();
  await converse(memory, ids, 1);
  start();
  await converse(memory, ids, 2);
  await end(ids.sessionId);
  expect(await deliver()).toEqual({ dropped: 2, replayed: 0, dead: 0 });
  expect(JSON.stringify(await stack.table.items(ids.sessionId))).not.toMatch(/"[qa]2"/);
});

test.each([
  ["kept if the session was extended", 0, ["q1", "a1", "q2", "a2"]],
  ["dropped if its id names a later session", -1, ["q1", "a1"]],
])("turns queued with an expiry that has passed are %s", async (_, sinceStart, texts) => {
  const { memory, held, start, deliver } = await outage();
  const ids = newIds();
  await converse(memory, ids, 1);
  const { createdAt } = await stack.orchestrator.session({ sessionId: ids.sessionId });
  start();
  await converse(memory, ids, 2);
  const expiresAt = new Date(Date.parse(createdAt) + sinceStart + 1);
  await deliver(held.map((body) => JSON.stringify({ ...JSON.parse(body), expiresAt })));
  expect(await storedTexts(stack, ids.sessionId)).toEqual(texts);
});

test("an id that had expired before the outage starts a new session, as it would have without one", async () => {
  const { memory, another, start, deliver } = await outage();
  const ids = newIds();
  await converse(memory, ids, 1);
  await stack.table.expire(ids.sessionId);
  start();
  await converse(another(), ids, 2);
  expect(await deliver()).toEqual({ dropped: 0, replayed: 2, dead: 0 });
  expect(await storedTexts(stack, ids.sessionId)).toEqual(["q2", "a2"]);
});

test("a session started late expires when it would have, and is not started after that", async () => {
  const { memory, held, start, deliver } = await outage();
  const ids = { ...newIds(), tier: "PREMIUM", pageContext: { page: 1 } };
  start();
  await converse(memory, { ...ids, ttlSeconds: 3600 }, 1);
  const begunAgo = (minutes: number) =>
    JSON.stringify({ ...JSON.parse(held[0]), begunAt: new Date(Date.now() - minutes * 60_000) });

  expect(await deliver([begunAgo(61)])).toMatchObject({ dropped: 1 });
  expect(await deliver([begunAgo(30)])).toMatchObject({ replayed: 1 });
  const session = await stack.orchestrator.session({ sessionId: ids.sessionId });
  expect(session).toMatchObject({ ...ids, pageContext: '{"page":1}' });
  expect(Date.parse(session.expiresAt) - Date.parse(session.createdAt)).toBeLessThan(31 * 60_000);
});

test.each([true, false])(
  "a guest who signs in during an outage loses nothing, delivered twice and backwards (%s)",
  async (existed) => {
    const { memory, held, start, deliver } = await outage();
    const { sessionId, customerId } = newIds();
    if (existed) await memory.startSession({ sessionId });
    start();
    await converse(memory, { sessionId }, 1);
    await converse(memory, { sessionId, customerId }, 2);

    for (const body of held.toReversed()) expect(await deliver([body, body])).toMatchObject({ replayed: 2 });
    expect(await storedTexts(stack, sessionId)).toEqual(["q1", "a1", "q2", "a2"]);
    expect(await stack.orchestrator.session({ sessionId })).toMatchObject({ customerId, turnCount: 4 });
  },
);

test("the largest turn, of the characters that SQS likes least, comes through the queue", async () => {
  const { memory, api } = await rig(stack);
  const chat = await memory.open();
  const text = "\u0000\uFFFE\uFFFF\u001b".repeat(16_384);
  api.fault = down;
  expect((await chat.begin({ messageId: "m1", text })).saved).toBe("queued");
  await drained(stack);
  expect(await storedTexts(stack, chat.sessionId)).toEqual([text]);
});

test("what can never be stored becomes a dead letter, with its cause, and holds up nothing else", async () => {
  const { memory, another, held, start, deliver } = await outage();
  const ids = newIds();
  const secret = uniqueId("secret");
  await converse(memory, ids, 1);
  start();
  const say = async (who: object, messageId: string) =>
    (await another().open(who)).begin({ messageId, text: secret });
  await say(ids, "m1");
  await say({ ...ids, customerId: "someone-else" }, "m2");
  await say({ sessionId: ids.sessionId }, "m3");
  const good = JSON.parse(held[0]);
  const bad = [
    ...held.splice(0),
    secret,
    JSON.stringify({ ...good, v: 4 }),
    JSON.stringify({ ...good, turns: [{ ...good.turns[0], role: secret }] }),
  ];
  await converse(memory, ids, 4);

  expect(await deliver([...bad, ...held])).toEqual({ dropped: 0, replayed: 2, dead: 6 });
  const causes = new Map(
    deadLetters(stack).map((dead) => [dead.MessageBody, dead.MessageAttributes.cause.StringValue]),
  );
  expect(bad.map((body) => causes.get(body))).toEqual([
    "ResponseIdConflict",
    "SessionIdConflict",
    "SessionIdConflict",
    "UnreadableMessage",
    "UnreadableMessage",
    "InvalidInput",
  ]);
  expect(await storedTexts(stack, ids.sessionId)).toEqual(["q1", "a1", "q4", "a4"]);
  expect(JSON.stringify(stack.logs)).not.toContain(secret);
});
