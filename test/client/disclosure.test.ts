import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { expect, test } from "vitest";
import { maskInput } from "../../client/mask.js";
import { useStack } from "../support/index.js";
import { startRedis } from "./redis.js";
import { converse, down, drained, newIds, PATIENT, rig, storedTexts } from "./support.js";

const stack = useStack();
const CARD = "4111111111111111";
const redact = (text: string) => text.replace(/\b\d{16}\b/g, "[card]");

test("redact masks everything bound for the API, the queue and Redis", async () => {
  const { redis } = await startRedis();
  const cache = { redis, redisTimeoutMs: PATIENT };
  const { memory, api, sqs } = await rig(stack, { redact: async (text) => redact(text), cache });
  const chat = await memory.open({ pageContext: { form: [CARD] } });
  const { sessionId } = chat;
  const { turn: first } = await memory.appendTurn({
    sessionId,
    responseId: "r",
    role: "USER",
    content: CARD,
  });
  await memory.putSummary({ sessionId, text: CARD, throughTurnId: first.id });
  await chat.requestHandoff({ reason: CARD });
  await chat.setPageContext({ card: CARD });

  for (const messageId of ["up", "down"]) {
    const turn = await chat.begin({
      messageId,
      text: `Use ${CARD}`,
      metadata: { card: Number(CARD) },
      pageContext: CARD,
    });
    const toolCalls = [`{"note":"card:\\n${CARD}"}`, `{"cut": "${CARD}`].map((json) => ({
      id: "t",
      name: "pay",
      arguments: json,
    }));
    await turn.save([
      { role: "ASSISTANT", toolCalls },
      { role: "TOOL", toolCallId: "t", content: CARD },
    ]);
    expect(JSON.stringify(turn.toOpenAI())).not.toContain(CARD);
    api.fault = down;
  }
  await drained(stack);

  const cached = await redis.mGet(await redis.keys("*"));
  for (const sent of [api.bodies, sqs.bodies, cached]) {
    expect(sent.join()).toContain("[card]");
    expect(sent.join()).not.toContain(CARD);
  }
  expect(await storedTexts(stack, sessionId)).toEqual([
    "[card]",
    "Use [card]",
    null,
    "[card]",
    "Use [card]",
    null,
    "[card]",
  ]);
});

test("with nothing to mask, a turn is sent as it was given", async () => {
  const turns = fc.record({
    content: fc.string(),
    metadata: fc.jsonValue().map((value) => JSON.parse(JSON.stringify(value))),
    toolCalls: fc.array(
      fc.record({
        arguments: fc.oneof(
          fc.string(),
          fc.json().map((json) => ` ${json}`),
        ),
      }),
    ),
  });
  await fc.assert(
    fc.asyncProperty(turns, async (turn) => void expect(await maskInput(turn, (text) => text)).toEqual(turn)),
    { seed: 5 },
  );
});

test("a hook that fails stops the turn", async () => {
  const { memory, api } = await rig(stack, { redact: () => undefined });
  await expect(converse(memory, newIds(), 1)).rejects.toThrow("redact must return a string");
  expect(api.bodies).toEqual([]);
});

test("spans and metrics say what happened, and hold no text", async () => {
  const exporter = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const { memory, api, metrics, recordsOf } = await rig(stack, { tracer: provider.getTracer("test") });
  const chat = await memory.open();
  const turn = await chat.begin({ messageId: "m", text: CARD });
  api.fault = down;
  await turn.save(CARD);
  await expect(memory.summarizeSession({ sessionId: chat.sessionId })).rejects.toThrow();
  await provider.forceFlush();

  const spans = exporter
    .getFinishedSpans()
    .map(({ name, attributes, status, events }) => [name, attributes, status.message, events]);
  const on = (item_type: string) => ({ session_id: chat.sessionId, item_type });
  expect(spans).toEqual([
    ["memory.start", on("META"), undefined, []],
    ["memory.begin", on("TURN"), undefined, []],
    ["memory.save", on("TURN"), undefined, []],
    ["memory.summarizeSession", on("SUMMARY"), "Unavailable", []],
  ]);
  const directive = {
    Namespace: "MangaMemory",
    Dimensions: [["table"], ["table", "session_age"]],
    Metrics: [{ Name: "memory_load_latency", Unit: "Milliseconds" }],
  };
  expect(metrics[0]).toEqual({
    _aws: { Timestamp: expect.any(Number), CloudWatchMetrics: [directive] },
    table: stack.outputs.tableName,
    session_age: "under_5m",
    memory_load_latency: expect.any(Number),
  });
  expect(recordsOf("saves_queued")).toEqual([
    { _aws: expect.anything(), table: stack.outputs.tableName, saves_queued: 1 },
  ]);
});
