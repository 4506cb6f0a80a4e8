import { crc32 } from "node:zlib";
import { BedrockRuntimeClient, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { expect, onTestFinished, test } from "vitest";
import { streamWithBedrock } from "../../examples/converse-stream.js";
import { toolConfig } from "../prompt/support.js";
import { startBedrock } from "../support/bedrock.js";
import { allTurns, useStack } from "../support/index.js";
import { clientOf } from "./support.js";

const stack = useStack();

const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
const withChecksum = (...parts: Buffer[]) => Buffer.concat([...parts, uint32(crc32(Buffer.concat(parts)))]);

/** One message of AWS's event stream. */
function frameOf(event: object) {
  const [[name, body]] = Object.entries(event);
  const kind = name.endsWith("Exception") ? "exception" : "event";
  const headers = Buffer.concat(
    Object.entries({
      ":message-type": kind,
      [`:${kind}-type`]: name,
      ":content-type": "application/json",
    }).map(([key, value]) =>
      Buffer.from([key.length, ...Buffer.from(key), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const payload = Buffer.from(JSON.stringify(body));
  return withChecksum(
    withChecksum(uint32(16 + headers.length + payload.length), uint32(headers.length)),
    headers,
    payload,
  );
}

const delta = (contentBlockIndex: number, piece: object) => ({
  contentBlockDelta: { contentBlockIndex, delta: piece },
});
const callStart = (contentBlockIndex: number, toolUseId: string) => ({
  contentBlockStart: { contentBlockIndex, start: { toolUse: { toolUseId, name: "stock" } } },
});
const stop = (stopReason: string) => ({ messageStop: { stopReason } });
const words = [delta(0, { text: "Two " }), delta(0, { text: "left." })];

const MESSAGE = { messageId: "m", text: "Hi" };

async function begin(events: object[], ends = true) {
  const server = await startBedrock(() => (response) => {
    response.writeHead(200, { "content-type": "application/vnd.amazon.eventstream" });
    response[ends ? "end" : "write"](Buffer.concat(events.map(frameOf)));
  });
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const bedrock = new BedrockRuntimeClient({ endpoint: server.endpoint, credentials, region: "us-east-1" });
  onTestFinished(() => (bedrock.destroy(), server.stop()));
  // These tests leave calls with no result, and then begin again.
  const chat = await clientOf(stack, undefined, 1).open();
  return {
    bedrock,
    chat,
    exchange: await chat.begin(MESSAGE),
    async stream(show = (text: string): unknown => text, signal?: AbortSignal) {
      const texts: string[] = [];
      await streamWithBedrock(chat, MESSAGE, bedrock, "m", (text) => (texts.push(text), show(text)), signal);
      return texts;
    },
    answer: async () => (await allTurns(stack.orchestrator, chat.sessionId)).slice(1),
  };
}

async function drain(stream: AsyncIterable<unknown>) {
  const all = [];
  for await (const each of stream) all.push(each);
  return all;
}

test("every event is passed on, and reasoning, citations, text and calls go back as whole blocks", async () => {
  const events = [
    { messageStart: { role: "assistant" } },
    ...[{ text: "H" }, { text: "m." }, { signature: "c2ln" }].map((reasoningContent) =>
      delta(0, { reasoningContent }),
    ),
    delta(1, { reasoningContent: { redactedContent: "AQI=" } }),
    ...[{ citation: { title: "List" } }, { text: "Listed. " }].map((piece) => delta(2, piece)),
    delta(3, { text: "Checking." }),
    callStart(4, "a"),
    ...['{"vol', 'ume":3}'].map((input) => delta(4, { toolUse: { input } })),
    callStart(5, "b"),
    stop("tool_use"),
    { metadata: { usage: { inputTokens: 5, outputTokens: 7, totalTokens: 102, cacheReadInputTokens: 90 } } },
  ];
  const { bedrock, chat, exchange, answer } = await begin(events);
  const { stream } = await bedrock.send(new ConverseStreamCommand({ modelId: "m" }));
  const passed = await drain(exchange.saveStream(stream, { metadata: { model: "m" } }));
  expect(passed.flatMap(Object.keys)).toEqual(events.flatMap(Object.keys));
  expect(await answer()).toMatchObject([
    {
      content: "Listed. Checking.",
      metadata: '{"model":"m"}',
      usage: { inputTokens: 95, outputTokens: 7, cacheReadTokens: 90 },
    },
  ]);

  const resumed = await chat.begin({ messageId: "m", text: "Hi" });
  expect(resumed.toConverse({ toolConfig }).messages[1].content).toEqual([
    { reasoningContent: { reasoningText: { text: "Hm.", signature: "c2ln" } } },
    { reasoningContent: { redactedContent: new Uint8Array([1, 2]) } },
    { citationsContent: { content: [{ text: "Listed. " }], citations: [{ title: "List" }] } },
    { text: "Checking." },
    { toolUse: { toolUseId: "a", name: "stock", input: { volume: 3 } } },
    { toolUse: { toolUseId: "b", name: "stock", input: {} } },
  ]);
});

test.for([
  ["its end", [stop("end_turn")], { partial: null, native: null }],
  ["a guardrail", [stop("guardrail_intervened")], { blocked: true }],
  [
    "no end, amid a call",
    [callStart(1, "a"), delta(1, { toolUse: { input: "{" } })],
    { partial: true, toolCalls: null },
  ],
])("text followed by %s", async ([, rest, fields]) => {
  const { stream, answer } = await begin([...words, ...rest]);
  expect(await stream()).toEqual(["Two ", "left."]);
  expect(await answer()).toMatchObject([{ content: "Two left.", ...fields }]);
});

test.for([
  [words, [{ content: "Two left.", partial: true }]],
  [[], []],
])("an error saves what came before it, and is thrown: %#", async ([before, stored]) => {
  const { stream, answer } = await begin([...before, { throttlingException: { message: "Slow down" } }]);
  await expect(stream()).rejects.toThrow("Slow down");
  expect(await answer()).toMatchObject(stored);
});

test("a whole call of a reply that was cut off goes back as text, since its reasoning cannot", async () => {
  const ends = (contentBlockIndex: number) => ({ contentBlockStop: { contentBlockIndex } });
  const thinking = [{ text: "Hm." }, { signature: "c2ln" }].map((reasoningContent) =>
    delta(0, { reasoningContent }),
  );
  const { stream, chat } = await begin([...thinking, ends(0), callStart(1, "a"), ends(1), callStart(2, "b")]);
  await stream();
  const { messages } = (await chat.begin({ messageId: "m", text: "Hi" })).toConverse({ toolConfig });
  expect(JSON.stringify(messages)).toContain("tool_record");
  expect(JSON.stringify(messages)).not.toMatch(/toolUse|Hm/);
});

test.for(["failure to show it", "abort"])("a %s saves what was passed on", async (how) => {
  const { stream, chat, answer } = await begin(how === "abort" ? [words[0]] : words, false);
  const stopper = new AbortController();
  const show = () => {
    if (how !== "abort") throw new Error("The socket was aborted.");
    stopper.abort();
  };
  await stream(show, stopper.signal).catch((error) => expect(error.message).toMatch(/abort/i));
  expect(await answer()).toMatchObject([{ content: "Two ", partial: true }]);
  expect((await chat.begin({ messageId: "m", text: "Hi" })).needsAnswer).toBe(true);
});

test.for([
  ["text is stored", [stop("end_turn")], undefined],
  ["a call is stored, and throws", [callStart(1, "a"), stop("tool_use")], "HandedOff"],
])("if a person has taken over, %s", async ([, rest, errorType]) => {
  const { bedrock, chat, exchange, answer } = await begin([...words, ...rest]);
  await chat.requestHandoff({ reason: "Asked" });
  await stack.agent.claimHandoff({ sessionId: chat.sessionId });
  const output = await bedrock.send(new ConverseStreamCommand({ modelId: "m" }));
  const outcome = await drain(exchange.saveStream(output)).catch((error) => error);
  expect([outcome.errorType, await answer()]).toMatchObject([errorType, [{ content: "Two left." }]]);
});

test("anything but ConverseStream's events is refused", async () => {
  const { exchange } = await begin([]);
  await expect(drain(exchange.saveStream(Promise.resolve()))).rejects.toThrow(/Await/);
  await expect(drain(exchange.saveStream(ReadableStream.from([{ type: "message_start" }])))).rejects.toThrow(
    /another API/,
  );
});
