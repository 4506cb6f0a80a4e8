import { expect, test } from "vitest";
import { type Reply, turnsOfReply } from "../../client/prompt/index.js";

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
  [
    "results with a note",
    { role: "user", content: [found, failed, { text: "Be brief." }] },
    [...results, { role: "SYSTEM", content: "Be brief." }],
  ],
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
  [
    "an image",
    { role: "assistant", content: [{ text: "Here." }, { image: { source: { bytes: new Uint8Array(2) } } }] },
    [{ role: "ASSISTANT", content: "Here.", attachments: [expect.objectContaining({ size: 2 })] }],
  ],
  [
    "a legacy call",
    { role: "assistant", function_call: { name: "stock", arguments: "{}" } } as Reply,
    [{ role: "ASSISTANT", toolCalls: [{ id: "stock", name: "stock", arguments: "{}" }] }],
  ],
  ["turns", [...asking, ...results], [...asking, ...results]],
])("reads %s", (_, reply, turns) => {
  expect(turnsOfReply(reply).map(({ native, ...portable }) => portable)).toEqual(turns);
});

test.each<[string, Reply]>([
  [
    "Converse text",
    { output: { message: { role: "assistant", content: [{ text: "Hi" }] } }, usage: {} } as Reply,
  ],
  ["a Converse call", { ...converse, content: converse.content.slice(1) }],
  ["a Converse result", failed],
  ["OpenAI text", { role: "assistant", content: "Hi", refusal: null, annotations: [] } as Reply],
  ["an OpenAI call", { choices: [{ message: openAI, finish_reason: "tool_calls" }] }],
  ["an OpenAI result", { role: "tool", tool_call_id: "a", content: "2" } as Reply],
])("keeps nothing extra for %s", (_, reply) => {
  expect(turnsOfReply(reply)).toHaveLength(1);
  expect(turnsOfReply(reply)[0]).not.toHaveProperty("native");
});

test.each<[unknown, boolean]>([
  [{ output: { message: converse }, stopReason: "guardrail_intervened" }, true],
  [{ output: { message: converse }, stopReason: "content_filtered" }, true],
  [{ output: { message: converse }, stopReason: "tool_use" }, false],
  [{ choices: [{ message: openAI, finish_reason: "content_filter" }] }, true],
  [{ choices: [{ finish_reason: "content_filter" }] }, true],
  [{ choices: [{ message: openAI, finish_reason: "length" }] }, false],
])("tells whether a guardrail stopped reply %#", (reply, blocked) => {
  expect(turnsOfReply(reply as Reply).map((turn) => turn.blocked ?? false)).toEqual([blocked]);
});

test.each<[string, unknown, RegExp]>([
  ["nothing", undefined, /not a string/],
  ["a promise", Promise.resolve("secret"), /Await/],
  ["a stream", { stream: {} }, /stream/],
  ["a chunk", { choices: [{ delta: { content: "secret" } }] }, /stream/],
  ["no choices", { choices: [] }, /not a string/],
  ["an empty list", [], /empty list/],
  ["a customer's message", { role: "user", content: "secret" }, /only tool results/],
  ["instructions", { role: "system", content: "secret" }, /system option/],
  ["a message of useChat", { role: "assistant", parts: [{ type: "text", text: "secret" }] }, /saveSteps/],
  ["a result of the AI SDK", { output: ["secret"], steps: [] }, /fromModelMessages/],
  ["a result with no id", { role: "tool", content: "secret" }, /tool_call_id/],
])("refuses %s, naming the cause but not the content", (_, reply, cause) => {
  const read = () => turnsOfReply(reply as Reply);
  expect(read).toThrow(cause);
  expect(read).not.toThrow(/secret/);
});

test("the output of an Agents run is in the Agents SDK's format", () => {
  const output = [
    { type: "reasoning", id: "rs" },
    { type: "function_call", callId: "a", name: "stock", arguments: "{}" },
  ];
  expect(turnsOfReply({ output })).toMatchObject([{ native: { format: "openai-agents" } }]);
});
