// The shapes in which people keep their chats. The frameworks' own are made by the real libraries.

import {
  AIMessage,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  ToolMessage,
} from "@langchain/core/messages";
import { readUIMessageStream, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { jsonl, read } from "./support.js";

const messages = [
  { role: "user", content: "Pluto?" },
  { role: "assistant", content: "In stock." },
];
const turns = [
  { responseId: "import-0", role: "USER", content: "Pluto?" },
  { responseId: "import-1", role: "ASSISTANT", content: "In stock." },
];
const json = JSON.stringify;

async function conversationsIn(content: string, options?) {
  const { conversations, problems } = await read(content, options);
  expect(problems).toEqual([]);
  return conversations;
}

test.each([
  ["a list", json(messages)],
  ["an indented list", json(messages, null, 2)],
  ["a message on each line", jsonl(messages)],
  ["a list in a list", json([messages])],
  ["other names", json(messages.map(({ role, content }) => ({ id: role, Sender: role, Text: content })))],
  ["a record's history", json({ chat_history: messages })],
  ["a list of exchanges", json([{ question: "Pluto?", answer: "In stock." }])],
])("%s is the conversation that a record of those messages is", async (_, content) => {
  expect(await conversationsIn(content)).toEqual(await conversationsIn(json({ messages })));
});

test("a list on each line is a conversation on each line", async () => {
  const conversations = await conversationsIn(jsonl([messages, messages.slice(0, 1)]));
  expect(conversations.map(({ turns }) => turns.length)).toEqual([2, 1]);
});

test.each([
  ["session_id,user_input,ai_response\na,Pluto?,In stock.\nb,Hi,\na,Bye,Bye."],
  ["Thread ID;User;Question;Answer\na;ann;Pluto?;In stock.\nb;bob;Hi\na;ann;Bye;Bye."],
  ["id,chat_id,message,response\n1,a,Pluto?,In stock.\n2,b,Hi,\n3,a,Bye,Bye."],
  ["id,prompt,completion,created_at\na,Bye,Bye.,1700000009\nb,Hi,,1700000005\na,Pluto?,In stock.,1700000001"],
  [
    jsonl([
      { session_id: "a", user_message: "Pluto?", bot_response: "In stock." },
      { session_id: "b", user_message: "Hi", bot_response: null },
      { session_id: "a", user_message: "Bye", bot_response: "Bye." },
    ]),
  ],
  [
    json([
      { chatId: "a", role: "assistant", content: "Bye.", createdAt: 1700000009000 },
      { chatId: "b", role: "user", content: "Hi" },
      ...[...messages, { role: "user", content: "Bye" }].map((each) => ({
        ...each,
        chatId: "a",
        createdAt: "2023-01-31T09:00:00Z",
      })),
    ]),
  ],
])("gathers the rows of %s into their sessions", async (content) => {
  expect(await conversationsIn(content)).toMatchObject([
    { sessionId: "b", turns: [{ role: "USER", content: "Hi" }] },
    { sessionId: "a", turns: [...turns, { content: "Bye" }, { role: "ASSISTANT", content: "Bye." }] },
  ]);
});

test.each([
  ["role is unknown", '{"role": "secret", "content": ""}'],
  ["role is missing", '{"content": "secret"}'],
  ["not valid JSON", '{"role": secret}'],
  ["holds file data", '{"role": "user", "parts": [{"type": "file", "url": "secret"}]}'],
])("a list with a bad message is left out whole, and the next is read: %s", async (cause, bad) => {
  const { conversations, problems } = await read(`[${json(messages[0])},\n${bad}]\n${json(messages)}`);
  expect(conversations).toMatchObject([{ turns }]);
  expect(problems).toEqual([expect.stringMatching(`^2: .*${cause}`)]);
  expect(problems[0]).not.toContain("secret");
});

test.each([
  ["cut short", json(messages).slice(0, -9)],
  ["role is missing", json([{ content: "Hi" }, ...messages])],
  ["its own session_id", json(Array(20_000).fill(messages[0]))],
  ["only one cell", "session_id,user_input,ai_response\na,Pluto?,In stock.\nShall I hold one?"],
  ["only one cell", "session_id,role,content\na,user,Pluto?\nOr Akira?"],
  ["typed JSON", json({ Item: { SessionId: { S: "a" }, History: { L: [] } } })],
  ["Upgrade manga-memory", json({ format: "manga-memory-chat", version: 2, messages })],
])("says what is wrong, once, and imports no part: %s", async (cause, content) => {
  expect(await read(content)).toMatchObject({ ids: [], problems: [expect.stringContaining(cause)] });
});

test.each([
  { user_id: "aiko", user_input: "Hi", ai_response: "Hello" },
  { customer: "aiko", role: "user", content: "Hi" },
  { user_id: "aiko", role: "user", content: "Hi" },
  { user_id: "aiko", message: JSON.stringify({ type: "human", data: { content: "Hi" } }) },
])("the row %j has the same customer in JSON as in a CSV", async (fields) => {
  const row = { session_id: "a", ...fields };
  const cells = Object.values(row).map((cell) => `"${cell.replaceAll('"', '""')}"`);
  for (const content of [jsonl([row]), `${Object.keys(row).join()}\n${cells.join()}`])
    expect(await conversationsIn(content)).toMatchObject([{ sessionId: "a", customerId: "aiko" }]);
});

test.each([
  { user_id: "aiko", messages },
  { UserId: "aiko", History: [{ type: "human", data: { content: "Hi" } }] },
  { user_id: "aiko", conversations: [{ from: "human", value: "Hi" }] },
  { user_id: "an-agent", customerId: "aiko", messages },
])("the conversation %j is its customer's, so that their erasure finds it", async (fields) => {
  const content = jsonl([{ id: "a", ...fields }]);
  expect(await conversationsIn(content)).toMatchObject([{ sessionId: "a", customerId: "aiko" }]);
});

test("a header that lacks a column is told which, and what to call it", async () => {
  await expect(read("user_input,ai_response\nHi,Hello")).rejects.toThrow(/lacks sessionId\. .*session_id/);
  await expect(read("session_id,message\na,Hi")).rejects.toThrow("lacks role.");
});

const withTool = [
  { role: "USER", content: "Pluto?" },
  { role: "ASSISTANT", content: "Looking.", toolCalls: [{ id: "c", name: "stock", arguments: '{"v":3}' }] },
  { role: "TOOL", toolCallId: "c", content: '{"left":4}' },
  { role: "ASSISTANT", content: "In stock." },
];

describe("LangChain's", () => {
  const history = [
    new HumanMessage("Pluto?"),
    new AIMessage({
      content: [
        { type: "thinking", thinking: "Hm.", signature: "s" },
        { type: "text", text: "Looking." },
        { type: "tool_use", id: "c", name: "stock", input: { v: 3 } },
      ],
      tool_calls: [{ id: "c", name: "stock", args: { v: 3 } }],
    }),
    new ToolMessage({ content: '{"left":4}', tool_call_id: "c" }),
    new AIMessage("In stock."),
  ];
  const stored = mapChatMessagesToStoredMessages(history);
  const cell = (message: object) => `"${json(message).replaceAll('"', '""')}"`;

  test.each([
    ["stored messages", json(stored), {}],
    ["serialised messages", json(history), {}],
    ["messages' own fields", jsonl(stored.map(({ type, data }) => ({ ...data, type }))), {}],
    ["file history", json({ ann: { a: { messages: stored } } }), { sessionId: "a", customerId: "ann" }],
    ["DynamoDB item", json({ SessionId: "a", History: stored }), { sessionId: "a" }],
    ["SQL rows in JSON", jsonl(stored.map((message) => ({ session_id: "a", message }))), { sessionId: "a" }],
    [
      "SQL rows in CSV",
      ["id,session_id,message", ...stored.map((message, id) => `${id},a,${cell(message)}`)].join("\n"),
      { sessionId: "a" },
    ],
  ])("%s", async (_, content, ids) => {
    expect(await conversationsIn(content)).toMatchObject([{ ...ids, turns: withTool }]);
  });
});

describe("the AI SDK's", () => {
  const step = (text: string, ...calls: object[]) => ({
    stream: simulateReadableStream({
      chunks: [
        ...["reasoning", "text"].flatMap((kind) => [
          { type: `${kind}-start`, id: kind },
          { type: `${kind}-delta`, id: kind, delta: kind === "text" ? text : "Hm." },
          { type: `${kind}-end`, id: kind },
        ]),
        ...calls,
        {
          type: "finish",
          finishReason: { unified: calls.length ? "tool-calls" : "stop" },
          usage: { inputTokens: {}, outputTokens: {} },
        },
      ],
    }),
  });

  /** The history as `useChat` has it, and as a model's messages. */
  async function histories(execute: () => unknown) {
    const steps = [
      step("Looking.", { type: "tool-call", toolCallId: "c", toolName: "stock", input: '{"v":3}' }),
      step("In stock."),
    ];
    const result = streamText({
      model: new MockLanguageModelV3({ doStream: async () => steps.shift() }),
      tools: { stock: tool({ inputSchema: z.object({ v: z.number() }), execute }) },
      stopWhen: stepCountIs(2),
      prompt: "Pluto?",
    });
    let answer;
    for await (answer of readUIMessageStream({ stream: result.toUIMessageStream() }));
    return [
      [{ id: "m", role: "user", parts: [{ type: "text", text: "Pluto?" }] }, answer],
      [messages[0], ...(await result.response).messages],
    ];
  }

  test("messages come step by step, without their reasoning", async () => {
    for (const history of await histories(() => ({ left: 4 }))) {
      expect(await conversationsIn(json(history))).toMatchObject([{ turns: withTool }]);
    }
  });

  test("failed call is a failed result", async () => {
    for (const history of await histories(() => Promise.reject(new Error("Down")))) {
      const [{ turns }] = await conversationsIn(json({ id: "a", messages: history }));
      expect(turns[2]).toMatchObject({ role: "TOOL", toolCallId: "c", isError: true });
    }
  });

  test("tool invocations of version 4 are read too", async () => {
    const toolInvocation = {
      state: "result",
      toolCallId: "c",
      toolName: "stock",
      args: { v: 3 },
      result: { left: 4 },
    };
    const parts = [
      { type: "text", text: "Looking." },
      { type: "tool-invocation", toolInvocation },
      { type: "step-start" },
      { type: "text", text: "In stock." },
    ];
    const history = [messages[0], { role: "assistant", content: "Looking.In stock.", parts }];
    expect(await conversationsIn(json(history))).toMatchObject([{ turns: withTool }]);
  });
});
