import { afterAll, expect, onTestFinished, test } from "vitest";
import { FAULT } from "../privacy/support.js";
import { newSession, numberedTurns, startTestStack, uniqueId, useStack } from "../support/index.js";
import { SEGMENT_ID, startReceiver, TRACE_ID } from "./receiver.js";

const receiver = await startReceiver();
afterAll(receiver.stop);
const memory = useStack({ proxy: true, environment: receiver.environment() });

const LARGE = { content: "x".repeat(5000) };
const spansOf = (sessionId: string) =>
  receiver.spans().filter(({ annotations }) => annotations.session_id === sessionId);
const tagged = (sessionId: string) => () =>
  spansOf(sessionId).map(({ name, annotations }) => `${name} ${annotations.item_type}`);

test("each function's work has a span with the session and the type of item", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: [LARGE, ...numberedTurns(9)] });
  await memory.orchestrator.turns({ sessionId });
  await memory.stack.idle();
  await memory.privacy.eraseSession({ sessionId });
  await expect.poll(tagged(sessionId)).toContain("sweep.erase ALL");
  await memory.table.expire(sessionId);
  await memory.stack.sweepExpired();

  await expect
    .poll(tagged(sessionId))
    .toEqual(
      expect.arrayContaining([
        "pack TURN",
        "unpack TURN",
        "roll SUMMARY",
        "erase ALL",
        "purgeExpired ALL",
        "DynamoDB.GetItem META",
        "DynamoDB.Query TURN",
        "DynamoDB.PutItem SUMMARY",
        "DynamoDB.BatchWriteItem ALL",
        "DynamoDB.PutItem ERASURE",
      ]),
    );
});

test("the lobby and the heartbeats are not tagged as erasure records", async () => {
  await memory.stack.runSchedules();
  await expect
    .poll(() => receiver.spans().map(({ name, annotations }) => `${name} ${annotations.item_type}`))
    .toEqual(expect.arrayContaining(["DynamoDB.UpdateItem LOBBY", "DynamoDB.Query PRESENCE"]));
});

test("a span is an X-Ray subsegment under Lambda's segment, with its calls under it", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(1) });
  const before = Date.now() / 1000;
  await memory.orchestrator.clearSession({ sessionId });
  await expect.poll(tagged(sessionId)).toContain("clear ALL");

  const clear = spansOf(sessionId).find(({ name }) => name === "clear");
  expect(clear).toEqual({
    type: "subsegment",
    name: "clear",
    id: expect.stringMatching(/^[\da-f]{16}$/),
    trace_id: TRACE_ID,
    parent_id: SEGMENT_ID,
    start_time: expect.toSatisfy((time) => time >= before),
    end_time: expect.toSatisfy((time) => time >= clear.start_time && time <= Date.now() / 1000),
    error: false,
    annotations: { session_id: sessionId, item_type: "ALL" },
  });
  expect(spansOf(sessionId).find(({ name }) => name === "DynamoDB.UpdateItem").parent_id).toBe(clear.id);
  expect(JSON.parse(receiver.packets[0].split("\n")[0])).toEqual({ format: "json", version: 1 });
});

test("a failure is recorded by its type alone", async () => {
  const sessionId = await newSession(memory.orchestrator);
  memory.proxy.intercept({ action: "UpdateItem", sk: "META" }, () => FAULT);
  await expect(memory.orchestrator.clearSession({ sessionId })).rejects.toThrow();

  await expect
    .poll(() => spansOf(sessionId).find(({ name }) => name === "clear"))
    .toMatchObject({
      error: true,
      annotations: { error_type: "InjectedFault" },
    });
  expect(receiver.packets.join()).not.toContain(FAULT.body.message);
});

test("erasing a customer tags each session's calls, and never names the customer", async () => {
  const customerId = uniqueId("customer");
  const sessionId = await newSession(memory.orchestrator, { customerId, turns: numberedTurns(1) });
  await memory.privacy.eraseCustomer({ customerId });

  await expect.poll(tagged(sessionId)).toContain("DynamoDB.BatchWriteItem ALL");
  expect(receiver.packets.join()).not.toContain(customerId);
});

test("an invocation that is not sampled sends nothing", async () => {
  const unsampled = await startTestStack({ environment: receiver.environment(0) });
  onTestFinished(unsampled.stop);
  const quiet = await newSession(unsampled.orchestrator, { turns: [LARGE] });
  const later = await newSession(memory.orchestrator, { turns: [LARGE] });

  await expect.poll(tagged(later)).toContain("pack TURN");
  expect(spansOf(quiet)).toEqual([]);
});
