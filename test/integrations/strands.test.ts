import { BedrockModel, Message, tool } from "@strands-agents/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { answerWithStrands } from "../../examples/strands.js";
import { type BedrockAnswer, refuses, startBedrock } from "../support/bedrock.js";
import { uniqueId, useStack } from "../support/index.js";
import { clientOf, transcript } from "./support.js";

const stack = useStack();

const thinking = { reasoningContent: { reasoningText: { text: "Hm.", signature: "abc" } } };
const use = { toolUse: { toolUseId: "a", name: "stock", input: { volume: 3 } } };
const replies =
  (content: object[], stopReason: string): BedrockAnswer =>
  (response) => {
    const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2 };
    const body = {
      output: { message: { role: "assistant", content } },
      stopReason,
      usage,
      metrics: { latencyMs: 1 },
    };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
  };
const says = (text: string, stopReason = "end_turn") => replies([{ text }], stopReason);
const callsStock = replies([thinking, use], "tool_use");

async function shop(...answers: BedrockAnswer[]) {
  const { endpoint, requests, stop } = await startBedrock(() => answers.shift()!);
  onTestFinished(stop);
  const clientConfig = { endpoint, credentials: { accessKeyId: "test", secretAccessKey: "test" } };
  const model = new BedrockModel({
    modelId: "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
    region: "us-east-1",
    stream: false,
    clientConfig,
  });
  const callback = vi.fn(() => "2 left");
  const stock = tool({
    name: "stock",
    description: "Stock",
    inputSchema: z.object({ volume: z.number() }),
    callback,
  });
  const sessionId = uniqueId();
  const say = async (messageId: string, text: string) => {
    const chat = await clientOf(stack).open({ sessionId });
    return (await answerWithStrands(chat, { messageId, text }, model, [stock])).reply;
  };
  const prompt = () =>
    requests.at(-1)!.body.messages.map(({ content }) => content.filter(({ cachePoint }) => !cachePoint));
  return { requests, say, prompt, callback, stored: () => transcript(stack, sessionId) };
}

test("a tool loop is saved step by step, resumes after a failure, and is seen by the next invocation", async () => {
  const { say, prompt, callback, stored } = await shop(
    ...[callsStock, refuses(400, "ValidationException", "Crash"), says("Two left."), says("Bye.")],
  );
  const result = { toolResult: expect.objectContaining({ toolUseId: "a", content: [{ text: "2 left" }] }) };
  await expect(say("m1", "Volume 3?")).rejects.toThrow("Crash");
  expect(await say("m1", "Volume 3?")).toBe("Two left.");
  expect(prompt()).toEqual([[{ text: "Volume 3?" }], [thinking, use], [result]]);

  await say("m2", "Thanks");
  expect(prompt().slice(1)).toEqual([[use], [result], [{ text: "Two left." }], [{ text: "Thanks" }]]);
  expect(callback).toHaveBeenCalledOnce();
  expect(await stored()).toEqual([
    ...["USER Volume 3?", 'ASSISTANT stock({"volume":3})', "TOOL 2 left", "ASSISTANT Two left."],
    ...["USER Thanks", "ASSISTANT Bye."],
  ]);
});

test("the cache markers reach Bedrock as it spells them", async () => {
  const { say, requests } = await shop(says("Hello."));
  await say("m1", "Hi");
  const { system, messages } = requests[0].body;
  expect([system.at(-1), messages[0].content.at(-1)]).toEqual(
    Array(2).fill({ cachePoint: { type: "default" } }),
  );
});

test("an exchange that a guardrail stopped stays out of the next prompt", async () => {
  const { say, prompt } = await shop(says("No.", "guardrail_intervened"), says("Hello."));
  await say("m1", "Rude");
  await say("m2", "Hi");
  expect(prompt()).toEqual([[{ text: "Hi" }]]);
});

test("save takes Strands' own messages", async () => {
  const chat = await clientOf(stack).open();
  const exchange = await chat.begin({ messageId: "m", text: "Hi" });
  const toolResult = { toolUseId: "a", status: "success", content: [{ text: "2 left" }] };
  await exchange.save(Message.fromMessageData({ role: "assistant", content: [{ text: "Wait." }, use] }));
  await exchange.save(Message.fromMessageData({ role: "user", content: [{ toolResult }] }));
  expect(await transcript(stack, chat.sessionId)).toEqual([
    "USER Hi",
    'ASSISTANT Wait. stock({"volume":3})',
    "TOOL 2 left",
  ]);
});
