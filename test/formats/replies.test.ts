import { expect, test } from "vitest";
import { type Reply, turnsOfReply } from "../../client/formats/index.js";

const toolCalls = [{ id: "a", name: "stock", arguments: '{"volume":3}' }];
const asking = [{ role: "ASSISTANT", content: "Checking.", toolCalls }];
const said = (content: string) => [{ role: "ASSISTANT", content }];

const converse = {
  role: "assistant",
  content: [
    { reasoningContent: { reasoningText: { text: "Hmm." } } },
    { text: "Checking." },
    { toolUse: { toolUseId: "a", name: "stock", input: { volume: 3 } } },
  ],
};
const openAI = {
  role: "assistant",
  content: "Checking.",
  refusal: null,
  tool_calls: [{ id: "a", type: "function", function: { name: "stock", arguments: '{"volume":3}' } }],
};
const found = { toolResult: { toolUseId: "a", content: [{ json: { left: 2 } }, { text: "Ships today" }] } };
const failed = { toolResult: { toolUseId: "b", status: "error", content: [{ text: "Down" }] } };
const results = [
  { role: "TOOL", toolCallId: "a", content: '{"left":2}\nShips today' },
  { role: "TOOL", toolCallId: "b", content: "Down", isError: true },
];
const cited = [{ text: "It is " }, { citationsContent: { content: [{ text: "out" }], citations: [] } }];

test.each<[string, Reply, object[]]>([
  ["a string", "Hi", said("Hi")],
  ["a Converse output", { output: { message: converse } }, asking],
  ["a Converse message", converse, asking],
  ["a Converse reply with citations", { role: "assistant", content: cited }, said("It is out")],
  ["an empty Converse reply", { role: "assistant", content: [] }, said("")],
  ["a Converse message of results", { role: "user", content: [found, failed] }, results],
  ["Converse result blocks", [found, failed], results],
  ["an OpenAI completion", { choices: [{ message: openAI }] }, asking],
  ["an OpenAI message", openAI, asking],
  ["OpenAI calls without text", { ...openAI, content: null }, [{ role: "ASSISTANT", toolCalls }]],
  [
    "an OpenAI refusal",
    { choices: [{ message: { role: "assistant", content: null, refusal: "No" } }] },
    said("No"),
  ],
  [
    "an OpenAI result",
    { role: "tool", tool_call_id: "a", name: "stock", content: [{ type: "text", text: "2" }] } as Reply,
    [{ role: "TOOL", toolCallId: "a", author: "stock", content: "2" }],
  ],
  ["turns", [...asking, ...results], [...asking, ...results]],
])("reads %s", (_, reply, turns) => {
  expect(turnsOfReply(reply)).toEqual(turns);
});

test.each<[string, unknown, RegExp]>([
  ["nothing", undefined, /not a string/],
  ["a promise", Promise.resolve("secret"), /Await/],
  ["a stream", { stream: {} }, /stream/],
  ["a chunk", { choices: [{ delta: { content: "secret" } }] }, /stream/],
  ["no choices", { choices: [] }, /not a string/],
  ["an empty list", [], /empty list/],
  ["a customer's message", { role: "user", content: "secret" }, /only tool results/],
  ["an image", { role: "assistant", content: [{ image: { source: "secret" } }] }, /"image"/],
  [
    "another SDK's part",
    { role: "assistant", content: [{ type: "reasoning", text: "secret" }] },
    /"reasoning"/,
  ],
  ["a legacy call", { role: "assistant", function_call: { name: "secret" } }, /"function_call"/],
  ["a result with no id", { role: "tool", content: "secret" }, /tool_call_id/],
])("refuses %s, naming the cause but not the content", (_, reply, cause) => {
  const read = () => turnsOfReply(reply as Reply);
  expect(read).toThrow(cause);
  expect(read).not.toThrow(/secret/);
});
