import { randomUUID } from "node:crypto";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { toUIMessages } from "manga-memory/ai";
import { expect, onTestFinished, test, vi } from "vitest";
import { down, drained, newIds, rig } from "../client/support.js";
import { begin } from "../exchange/thin-client.js";
import { allTurns, newSession, useStack } from "../support/index.js";
import { BOTS } from "./bots.js";

const stack = useStack({ proxy: true });

const modelId = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
const USAGE = {
  model: modelId,
  inputTokens: 100,
  outputTokens: 7,
  cacheReadTokens: 80,
  cacheWriteTokens: 15,
};
const responseOf = (text: string) => ({
  output: { message: { role: "assistant", content: [{ text }] } },
  usage: {
    inputTokens: 5,
    outputTokens: 7,
    totalTokens: 107,
    cacheReadInputTokens: 80,
    cacheWriteInputTokens: 15,
  },
});
const message = { messageId: "m", text: "Hi" };
const replies = async (sessionId: string) =>
  (await allTurns(stack.orchestrator, sessionId)).filter(({ role }) => role === "ASSISTANT");

test.for(Object.entries(BOTS))(
  "with %s, a call and a reply each keep their usage, and count once",
  async ([name, bot]) => {
    const { memory, recordsOf } = await rig(stack);
    const ids = newIds();
    const think = async (prompt: string) => (prompt.includes("2 left") ? "Two." : ["stock"]);
    await bot(memory, { think, tools: { stock: async () => "2 left" } }, { ...ids, ...message });

    // Unless it streams, Strands drops Bedrock's counts of the cache.
    const [read, written] = name === "Strands" ? [0, 0] : [80, 15];
    const usage = {
      model: expect.stringContaining("mock"),
      inputTokens: 100,
      cacheReadTokens: read,
      cacheWriteTokens: written,
    };
    expect((await replies(ids.sessionId)).map(({ usage }) => usage)).toEqual([
      { ...usage, outputTokens: 3 },
      { ...usage, outputTokens: 7 },
    ]);
    expect(recordsOf("model_input_tokens")).toMatchObject(
      [3, 7].map((model_output_tokens) => ({
        model_input_tokens: 100,
        model_output_tokens,
        cache_read_tokens: read,
        cache_write_tokens: written,
      })),
    );
  },
);

test("a reply of 400 characters with its usage and trace is one write unit, in an exchange of two requests", async () => {
  const tracer = new BasicTracerProvider().getTracer("test");
  const spans = vi.spyOn(tracer, "startSpan");
  const { memory, api } = await rig(stack, { tracer });
  const sessionId = await newSession(stack.orchestrator, { sessionId: randomUUID() });
  const exchange = await (await memory.open({ sessionId })).begin({ messageId: randomUUID(), text: "Hi" });
  exchange.toConverse({ modelId });
  const { calls } = await stack.proxy.bill(() => exchange.save(responseOf("Two left. ".repeat(40))));

  expect(calls.filter(({ sk }) => sk.startsWith("TURN#"))).toMatchObject([{ writeUnits: 1 }]);
  expect(api.bodies).toHaveLength(2);
  const { traceId } = spans.mock.results.at(-1).value.spanContext();
  expect(await replies(sessionId)).toMatchObject([{ usage: USAGE, traceId }]);
});

test("a queued reply keeps its usage and X-Ray's trace, and neither a prompt nor the customer gets them", async () => {
  const traceId = "1-5759e988-bd862e3fe1be46a994272793";
  vi.stubEnv("_X_AMZN_TRACE_ID", `Root=${traceId};Parent=53995c3f42cd8ad8;Sampled=1`);
  onTestFinished(() => vi.stubEnv("_X_AMZN_TRACE_ID", undefined));
  const { memory, api } = await rig(stack);
  const chat = await memory.open(newIds());
  const exchange = await chat.begin(message);
  api.fault = down;
  expect(await exchange.save(responseOf("Two."), { model: modelId })).toBe("queued");
  api.fault = undefined;
  await drained(stack);
  expect(await replies(chat.sessionId)).toMatchObject([{ usage: USAGE, traceId }]);

  const next = await chat.begin({ messageId: "n", text: "Sure?" });
  const prompts = [next.toConverse(), next.toAnthropic(), next.toOpenAI(), next.toResponses()];
  for (const shown of [...prompts, toUIMessages(next.context.turns), await chat.updates()]) {
    expect(JSON.stringify(shown)).toContain("Two.");
    expect(JSON.stringify(shown)).not.toMatch(/sonnet|5759e988|Tokens/);
  }
});

test("saveReply keeps the usage, with the request's model and the caller's trace", async () => {
  const ids = newIds();
  const exchange = await begin(stack.orchestrator, {
    ...ids,
    ...message,
    format: "CONVERSE",
    options: { modelId },
  });
  await exchange.save(responseOf("Two."), { traceId: "t1" });
  expect(await replies(ids.sessionId)).toMatchObject([{ usage: USAGE, traceId: "t1" }]);
});

test.for([
  ["is", {}],
  ["has to be compared by the function, and is", { metadata: '{"b":2,"a":1}' }],
])("a retry with another usage and trace %s a duplicate, and the first stay", async ([, again]) => {
  const sessionId = await newSession(stack.orchestrator);
  const turn = { sessionId, responseId: "r", role: "ASSISTANT", content: "Two.", metadata: '{"a":1,"b":2}' };
  await stack.orchestrator.appendTurn({ ...turn, usage: USAGE, traceId: "t1" });
  for (const other of [{ usage: { inputTokens: 1 }, traceId: "t2" }, {}]) {
    const retried = await stack.orchestrator.appendTurn({ ...turn, ...other, ...again });
    expect(retried).toMatchObject({ duplicate: true, turnCount: 1, turn: { usage: USAGE, traceId: "t1" } });
  }
});

test.for([
  [{ inputTokens: -1 }, /usage.inputTokens must be a whole number/],
  [{ input_tokens: 1 }, /usage may hold only/],
  ["many", /usage may hold only/],
])("a turn whose usage is %j is refused before it can be queued", async ([usage, cause]) => {
  const { memory, api } = await rig(stack);
  const exchange = await (await memory.open(newIds())).begin(message);
  api.fault = down;
  await expect(exchange.save({ role: "ASSISTANT", content: "Two.", usage })).rejects.toThrow(cause);
});
