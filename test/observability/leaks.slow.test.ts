// A marker goes into every piece of text, and every stand-in that fails quotes the request that it got.

import { inspect } from "node:util";
import { SQS } from "@aws-sdk/client-sqs";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { afterAll, afterEach, expect, test } from "vitest";
import { down, rig } from "../client/support.js";
import { refuses, startBedrock } from "../support/bedrock.js";
import { operations, uniqueId, useStack } from "../support/index.js";
import { everyOperation, MARKER } from "./marked-operations.js";
import { startReceiver } from "./receiver.js";

const quoting = (request: string) => ({
  __type: "InjectedFault",
  message: `${MARKER} in ${request.slice(0, 2000)}`,
});

const receiver = await startReceiver();
const model = await startBedrock((body) =>
  refuses(400, "ValidationException", quoting(JSON.stringify(body)).message),
);
afterAll(() => {
  receiver.stop();
  model.stop();
});

const stack = useStack({
  proxy: true,
  environment: {
    ...receiver.environment(),
    SUMMARY_MODEL_ID: "amazon.nova-lite-v1:0",
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: model.endpoint,
  },
});

/** Errors, and the client's metrics and spans. */
const seen: unknown[] = [];
const keep = (error: unknown) => void seen.push(error);
const logs = () => stack.logs.map(({ line }) => line).join("\n");
const breakTable = (match: object) =>
  stack.proxy.intercept(match, ({ request }) => ({ status: 400, body: quoting(JSON.stringify(request)) }));

afterEach(async () => {
  await stack.stack.idle();
  const whole = { depth: null, showHidden: true, maxStringLength: null, maxArrayLength: null };
  const output = [logs(), ...receiver.packets, inspect(seen.splice(0), whole)].join("\n");
  expect(output.split("\n").filter((line) => line.includes(MARKER))).toEqual([]);
});

test("every operation, succeeding", async () => {
  const results: Record<string, unknown> = {};
  await everyOperation(stack, async (caller, field, args) => (results[field] = await caller[field](args)));

  // The schedule, the stream's consumer and a browser call these, with nothing but ids.
  const others = ["closeOverdueHandoff", "publishChange", "onChange"];
  expect([...Object.keys(results), ...others].sort()).toEqual(Object.keys(operations).sort());
  expect(JSON.stringify(results.exportCustomer)).toContain(MARKER);
  await expect.poll(logs).toContain("The model failed");
  await expect.poll(() => receiver.packets.join()).toContain("sweep.erase");
});

test("every operation, with each of its first calls to DynamoDB failing in turn", async () => {
  await everyOperation(stack, async (caller, field, args) => {
    let result;
    for (let skip = 0; skip < 10; skip++) {
      const fault = breakTable({ skip });
      result = (await caller[field](args).catch(keep)) ?? result;
      fault.remove();
      if (fault.hits.length === 0) break;
    }
    return result ?? caller[field](args);
  });

  expect(seen.length).toBeGreaterThan(40);
  expect(logs()).toContain("InjectedFault");
});

test("every operation, refused for its caller, its syntax and each of its arguments", async () => {
  const stranger = await stack.user("stranger");
  await everyOperation(stack, async (caller, field, args) => {
    for (const other of [stranger, stack.anonymous]) await other[field](args).catch(keep);
    for (const name of Object.keys(args)) {
      for (const value of [`${MARKER}\u0000${"x".repeat(70_000)}`, [{ text: MARKER }]]) {
        await caller[field]({ ...args, [name]: value }).catch(keep);
      }
    }
    keep(await caller.request(`mutation { ${field}(input: "${MARKER}", "${MARKER}`));
    return caller[field](args);
  });

  expect(seen.length).toBeGreaterThan(150);
});

test("the stream's consumer and the sweeper, failing", async () => {
  const customerId = uniqueId(MARKER);
  const earlierSpans = receiver.packets.length;
  const { sessionId } = await stack.orchestrator.startSession({ customerId });
  await stack.orchestrator.appendTurn({ sessionId, responseId: "r1", role: "USER", content: MARKER });
  await stack.table.set(sessionId, "META", "ttl", Math.floor(Date.now() / 1000) - 5);
  breakTable({ times: Infinity, where: ({ action }) => action === "Query" });
  await stack.stack.sweepExpired();
  await stack.privacy.eraseCustomer({ customerId }).catch(keep);

  const failed = () =>
    receiver
      .spans()
      .slice(earlierSpans)
      .filter(({ error }) => error)
      .map(({ name }) => name);
  await expect.poll(failed).toEqual(expect.arrayContaining(["sweep.purge", "sweep.erase"]));
});

test("the client, its queued turns and their dead letters", async () => {
  const spans = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).getTracer(
    "test",
  );
  const { memory, api, sqs, metrics } = await rig(stack, { tracer });
  const sessionId = uniqueId("s");
  const converse = async (messageId: string, words = MARKER) => {
    const chat = await memory.open({
      sessionId,
      customerId: `customer-${MARKER}`,
      pageContext: { url: MARKER },
    });
    const turn = await chat.begin({ messageId, text: words });
    await turn.save(words);
  };
  const refusing = (status: number) => (_, body: string) => ({ status, body: JSON.stringify(quoting(body)) });

  await converse("saved");
  await converse("saved", `${MARKER} again, differently`).catch(keep);
  await converse("too long", MARKER.repeat(10_000)).catch(keep);

  const outage = breakTable({ times: Infinity });
  await converse("queued");
  await expect.poll(logs).toContain("Left a turn on the queue");
  outage.remove();

  api.fault = down;
  await converse("saved", `${MARKER}, in conflict with the stored turn`).catch(keep);
  const { sqsEndpoint: endpoint, region, credentials, writeBehindQueueUrl: QueueUrl } = stack.outputs;
  const queues = new SQS({ endpoint, region, credentials: credentials.orchestrator });
  await queues.sendMessage({ QueueUrl, MessageBody: `{"unreadable": ${MARKER}` });
  await expect.poll(logs).toContain("ResponseIdConflict");
  await expect.poll(logs).toContain("UnreadableMessage");

  sqs.fault = refusing(400);
  const cutShort = (_, body: string) => ({ status: 200, body: `{"data": ${MARKER} ${body}` });
  for (const fault of [down, refusing(400), refusing(403), refusing(500), cutShort]) {
    api.fault = fault;
    await converse(uniqueId("lost")).then(() => expect.unreachable(), keep);
    await memory.appendTurn({ sessionId, responseId: "r", role: "USER", content: MARKER }).catch(keep);
  }

  const finished = spans
    .getFinishedSpans()
    .map(({ name, attributes, status, events }) => ({ name, attributes, status, events }));
  expect(finished.map(({ attributes }) => attributes)).toContainEqual(
    expect.objectContaining({ session_id: sessionId, item_type: "TURN" }),
  );
  seen.push(metrics, finished);
});
