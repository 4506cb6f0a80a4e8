import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { generateText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { fromModelMessages, toModelPrompt } from "manga-memory/ai";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { answerWithAiSdk } from "../../examples/ai-sdk.js";
import { answerWithBedrock } from "../../examples/converse.js";
import { answerWithOpenAI } from "../../examples/openai.js";
import { bot, calls, result, user } from "../prompt/support.js";
import { says, startBedrock } from "../support/bedrock.js";
import { uniqueId, useStack } from "../support/index.js";
import { clientOf, startModel, transcript } from "./support.js";
import { finishes, says as streams, streamingModel } from "./use-chat.js";

const stack = useStack();
const SYSTEM = "You help the customers of a manga shop.";

async function newChat() {
  const chat = await clientOf(stack).open();
  return {
    say: (text: string) => [chat, { messageId: uniqueId(), text }] as const,
    stored: () => transcript(stack, chat.sessionId),
  };
}

const mockModel = (...replies: object[][]) => streamingModel(() => replies.shift() ?? streams("ok"));

const stockCall = (toolCallId: string, volume: number) => ({
  type: "tool-call",
  toolCallId,
  toolName: "stock",
  input: JSON.stringify({ volume }),
});
const stock = tool({
  inputSchema: z.object({ volume: z.number() }),
  execute: ({ volume }) => (volume > 0 ? { left: 2 } : Promise.reject(new Error("No such volume"))),
});

test("the AI SDK's tool calls, results and errors are stored, and come back in the next prompt", async () => {
  const { say, stored } = await newChat();
  const model = mockModel(
    [...streams("Hm.", "reasoning"), stockCall("a", 3), stockCall("b", 0)],
    streams("Two left."),
  );
  expect((await answerWithAiSdk(...say("Volume 3?"), model, { stock })).reply).toBe("Two left.");
  expect(await stored()).toEqual([
    "USER Volume 3?",
    'ASSISTANT stock({"volume":3}) stock({"volume":0})',
    'TOOL {"left":2}',
    "TOOL No such volume",
    "ASSISTANT Two left.",
  ]);

  await answerWithAiSdk(...say("Thanks"), model, { stock });
  expect(model.doStreamCalls.at(-1)!.prompt).toMatchObject([
    { role: "system", content: SYSTEM },
    { role: "user", content: [{ text: "Volume 3?" }] },
    {
      role: "assistant",
      content: [{ toolCallId: "a", toolName: "stock", input: { volume: 3 } }, { toolCallId: "b" }],
    },
    {
      role: "tool",
      content: [
        { toolCallId: "a", output: { type: "json", value: { left: 2 } } },
        { toolCallId: "b", output: { type: "error-text", value: "No such volume" } },
      ],
    },
    { role: "assistant", content: [{ text: "Two left." }] },
    { role: "user", content: [{ text: "Thanks" }] },
  ]);
});

test("the AI SDK's empty reply is still a turn", async () => {
  const { say, stored } = await newChat();
  await answerWithAiSdk(...say("Hi"), mockModel([]), {});
  expect(await stored()).toEqual(["USER Hi", "ASSISTANT"]);
});

test("generateText accepts a conversation cut anywhere", async () => {
  const turns = [
    user("a"),
    calls("x", "y"),
    result("x", "1"),
    result("y", "2"),
    bot(" "),
    calls("x"),
    user("b"),
  ];
  for (let start = 0; start < turns.length; start++) {
    for (let end = start; end <= turns.length; end++) {
      const prompt = toModelPrompt({ turns: turns.slice(start, end) });
      const model = new MockLanguageModelV3({
        doGenerate: { ...finishes("stop"), content: [], warnings: [] },
      });
      expect((await generateText({ model, ...prompt })).finishReason).toBe("stop");
    }
  }
});

test("a file in an AI SDK message is an attachment, which says that it is not stored yet", () => {
  const file = { type: "file", data: "aGk=", mediaType: "image/png" } as const;
  expect(fromModelMessages([{ role: "assistant", content: [file] }])).toMatchObject([
    { content: "", attachments: [{ mediaType: "image/png", size: 2, notKept: "MISSING" }] },
  ]);
});

test("Bedrock's own client sends the context, and its reply is stored", async () => {
  const { say, stored } = await newChat();
  const { endpoint, requests, stop } = await startBedrock(() => says("Hello"));
  onTestFinished(stop);
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  await answerWithBedrock(
    ...say("Hi"),
    new BedrockRuntimeClient({ endpoint, credentials, region: "us-east-1" }),
    "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
  );
  expect(requests).toMatchObject([
    {
      body: {
        system: [{ text: SYSTEM }, { cachePoint: {} }],
        messages: [{ content: [{ text: "Hi" }, { cachePoint: {} }] }],
      },
    },
  ]);
  expect(await stored()).toEqual(["USER Hi", "ASSISTANT Hello"]);
});

test("OpenAI's own client sends the context, and its reply is stored", async () => {
  const { say, stored } = await newChat();
  const { requests, options } = await startModel(() => ({
    choices: [{ message: { role: "assistant", content: "Hello" } }],
  }));
  await answerWithOpenAI(...say("Hi"), new OpenAI(options), "m");
  expect(requests).toMatchObject([{ messages: [{ content: SYSTEM }, { role: "user", content: "Hi" }] }]);
  expect(await stored()).toEqual(["USER Hi", "ASSISTANT Hello"]);
});
