import { generateText, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { fromModelMessages, saveSteps, toModelPrompt } from "manga-memory/ai";
import { MemoryClient } from "manga-memory/client";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { useStack } from "../support/index.js";
import { clientOf, transcript } from "./support.js";
import { says, streamingModel } from "./use-chat.js";

const stack = useStack();
const tools = { stock: tool({ inputSchema: z.object({}), execute: () => "2" }) };
const call = (toolCallId: string) => ({ type: "tool-call", toolCallId, toolName: "stock", input: "{}" });
const WORK = ["ASSISTANT stock({})", "TOOL 2"];

function modelOf(steps: object[][], reason = "stop") {
  const end = () => ({
    finishReason: { unified: steps.length > 0 ? "tool-calls" : reason },
    usage: { inputTokens: {}, outputTokens: {} },
  });
  const chunksOf = (part) =>
    part.type === "text"
      ? ["text-start", "text-delta", "text-end"].map((type) => ({ type, id: "t", delta: part.text }))
      : [part];
  return new MockLanguageModelV3({
    doGenerate: async () => ({ content: steps.shift(), ...end(), warnings: [] }),
    doStream: async () => ({
      stream: simulateReadableStream({
        chunks: [...steps.shift()!.flatMap(chunksOf), { type: "finish", ...end() }],
      }),
    }),
  });
}

async function begin(redact?) {
  const chat = await clientOf(stack, redact).open();
  const exchange = await chat.begin({ messageId: "m", text: "Hi" });
  const save = async (step) => void (await exchange.save(fromModelMessages(step.response.messages, step)));
  return {
    exchange,
    request: { tools, stopWhen: stepCountIs(5), onStepFinish: save, onFinish: save, prompt: "Hi" },
    answer: async () => (await transcript(stack, chat.sessionId)).slice(1),
  };
}

const done = [{ type: "text", text: "Two." }];
const RUNS = { generateText, streamText: (request) => streamText(request).consumeStream() };

test.for(Object.entries(RUNS))(
  "saving at each step of %s and at its end stores nothing twice",
  async ([, run]) => {
    for (const [steps, stored, reason] of [
      [
        [[call("a")], [call("b")], done],
        [...WORK, ...WORK, "ASSISTANT Two."],
      ],
      [
        [[call("same")], [call("same")], done],
        [...WORK, ...WORK, "ASSISTANT Two."],
      ],
      [[done], ["ASSISTANT Two."]],
      [[done], ["ASSISTANT Two."], "content-filter"],
      [[[]], ["ASSISTANT"]],
    ]) {
      const { request, answer } = await begin();
      await run({ ...request, model: modelOf(steps, reason) });
      expect(await answer()).toEqual(stored);
    }
  },
);

// Version 7 needs Node 22, so these are what it was seen to give.
const asks = (id: string) => ({ role: "assistant", content: [{ ...call(id), input: {} }] });
const gives = (toolCallId: string, value = "2") => ({
  role: "tool",
  content: [{ type: "tool-result", toolCallId, toolName: "stock", output: { type: "text", value } }],
});
const replies = { role: "assistant", content: done };

test("saveSteps stops generateText, which would run tools before their calls are stored", async () => {
  const { exchange } = await begin();
  const model = new MockLanguageModelV3({
    doGenerate: async ({ abortSignal }) => abortSignal.throwIfAborted(),
  });
  await expect(generateText({ model, prompt: "Hi", ...saveSteps(exchange) })).rejects.toThrow(
    "needs streamText",
  );
});

test("fromModelMessages reads all the steps of a result of version 7", async () => {
  const { exchange, answer } = await begin();
  const result = { response: { messages: [replies] }, responseMessages: [asks("a"), gives("a"), replies] };
  await exchange.save(fromModelMessages(result.response.messages, result));
  expect(await answer()).toEqual([...WORK, "ASSISTANT Two."]);
});

test.for(Object.entries(RUNS))("save takes the growing messages of %s as they are", async ([, run]) => {
  const { exchange, request, answer } = await begin();
  const save = async ({ response }) => void (await exchange.save(response.messages));
  await run({ ...request, model: modelOf([[call("a")], done]), onStepFinish: save, onFinish: save });
  expect(await answer()).toEqual([...WORK, "ASSISTANT Two."]);
});

test("the same words are no repeat, nor is a call that reuses an id after its result", async () => {
  const { exchange, answer } = await begin();
  const asking = () => ({ role: "ASSISTANT", toolCalls: [{ id: "a", name: "stock", arguments: "{}" }] });
  const result = () => ({ role: "TOOL", toolCallId: "a", content: "2" });
  const said = () => ({ role: "assistant", content: "Ok" });
  for (const reply of [asking(), result(), asking(), result(), said(), said(), "Ok"])
    await exchange.save(reply);
  expect(await answer()).toEqual([...WORK, ...WORK, ...Array(3).fill("ASSISTANT Ok")]);
});

test("new metadata for a reply that is saved already is refused, not dropped", async () => {
  const { exchange, answer } = await begin();
  const reply = { role: "assistant", content: "Ok" };
  await exchange.save(reply, { metadata: { n: 1 } });
  expect(await exchange.save(reply, { metadata: { n: 1 } })).toBe("stored");
  await expect(exchange.save(reply, { metadata: { n: 2 } })).rejects.toThrow(/saved already/);
  expect(await answer()).toEqual(["ASSISTANT Ok"]);
});

test.for([
  ["nothing", true],
  ["2", false],
])(
  "with %s masked in an earlier step, whether later reasoning goes back is %s",
  async ([secret, goesBack]) => {
    const { exchange, request } = await begin((text) => text.replace(secret, "*"));
    const model = modelOf([[call("a")], [{ type: "reasoning", text: "THOUGHT" }, call("b")]]);
    await generateText({ ...request, model, stopWhen: stepCountIs(2) });
    expect(JSON.stringify(toModelPrompt(exchange.context)).includes("THOUGHT")).toBe(goesBack);
  },
);

test("an approval that comes twice runs its tool once, though the first run is slow", async () => {
  const chat = await new MemoryClient({ outputs: stack.outputs, metrics: false, waitMs: 0 }).open();
  const execute = vi.fn(async () => "2");
  const asking = { stock: tool({ inputSchema: z.object({}), needsApproval: true, execute }) };
  let approvalId: string | undefined;
  const answer = (step: object[]) =>
    chat.answer({ messageId: "m", text: "Hi" }, async (exchange) => {
      const content = [{ type: "tool-approval-response", approvalId, approved: true }];
      if (approvalId) await exchange.save(fromModelMessages([{ role: "tool", content }]));
      const { fullStream } = streamText({
        model: streamingModel(() => step),
        tools: asking,
        ...toModelPrompt(exchange.context),
        ...saveSteps(exchange, { shown: false }),
        onError: () => undefined,
      });
      for await (const part of fullStream) {
        if (part.type === "error") throw part.error;
        if (part.type === "tool-approval-request") ({ approvalId } = part);
      }
    });
  await answer([call("a")]);
  let second: string | undefined;
  execute.mockImplementationOnce(async () => ((second = (await answer(says("Twice."))).reply), "2"));
  await answer(says("Once."));
  expect([execute.mock.calls.length, second]).toEqual([1, undefined]);
});
