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

const stack = useStack();
const SYSTEM = "You help the customers of a manga shop.";

async function newChat() {
  const chat = await clientOf(stack).open();
  return {
    say: (text: string) => chat.begin({ messageId: uniqueId(), text }),
    stored: () => transcript(stack, chat.sessionId),
  };
}

/** Gives each list of parts in turn, and then "ok". */
function mockModel(...replies: object[][]) {
  return new MockLanguageModelV3({
    doGenerate: async () =>
      ({
        content: replies.shift() ?? [{ type: "text", text: "ok" }],
        finishReason: { unified: "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      }) as never,
  });
}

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

test("generateText's tool calls, results and errors are stored, and come back in the next prompt", async () => {
  const { say, stored } = await newChat();
  const model = mockModel(
    [{ type: "reasoning", text: "Hm." }, stockCall("a", 3), stockCall("b", 0)],
    [{ type: "text", text: "Two left." }],
  );
  expect(await answerWithAiSdk(await say("Volume 3?"), model, { stock })).toBe("Two left.");
  expect(await stored()).toEqual([
    "USER Volume 3?",
    'ASSISTANT stock({"volume":3}) stock({"volume":0})',
    'TOOL {"left":2}',
    "TOOL No such volume",
    "ASSISTANT Two left.",
  ]);

  await answerWithAiSdk(await say("Thanks"), model, { stock });
  expect(model.doGenerateCalls.at(-1)!.prompt).toMatchObject([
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

test("generateText's empty reply is still a turn", async () => {
  const { say, stored } = await newChat();
  await answerWithAiSdk(await say("Hi"), mockModel([]), {});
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
      expect((await generateText({ model: mockModel(), ...prompt })).text).toBe("ok");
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
    await say("Hi"),
    new BedrockRuntimeClient({ endpoint, credentials, region: "us-east-1" }),
    "m",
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
  await answerWithOpenAI(await say("Hi"), new OpenAI(options), "m");
  expect(requests).toMatchObject([{ messages: [{ content: SYSTEM }, { role: "user", content: "Hi" }] }]);
  expect(await stored()).toEqual(["USER Hi", "ASSISTANT Hello"]);
});
