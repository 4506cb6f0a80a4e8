import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hasSharedData, sampleConversations } from "../support/conversations.js";
import { faultsOf, faultsOfWindows, summary, WINDOW_SIZES } from "./faults.js";
import { anthropicFaults, converseFaults, openAIFaults, responsesFaults } from "./rules.js";

describe.skipIf(!hasSharedData)("a sample of the real conversations (needs the shared data)", () => {
  test.each(WINDOW_SIZES)("every window of up to %i turns makes valid requests", (size) => {
    const conversations = sampleConversations();
    expect(conversations.length).toBeGreaterThan(3);
    expect(faultsOfWindows(conversations, size)).toEqual([]);
  });
});

const id = fc.constantFrom("a", "b", "a_2", "a_3", "a.b", "a:b", "呼", "x".repeat(41), "x".repeat(128));
const call = fc.record({
  id,
  name: fc.constantFrom("stock", "", "shop.find order", "n".repeat(65)),
  arguments: fc.oneof(fc.json({ maxDepth: 1 }), fc.constantFrom("", " ", '{"cut": "of', "{}")),
});
const turn = fc.record(
  {
    role: fc.constantFrom("USER", "ASSISTANT", "ASSISTANT", "TOOL", "TOOL", "SYSTEM", "AGENT"),
    content: fc.oneof(fc.constantFrom(null, "", " \n", "\u3000"), fc.uuid()),
    toolCalls: fc.array(call, { maxLength: 3 }),
    toolCallId: id,
    isError: fc.boolean(),
    redacted: fc.constantFrom(false, false, false, true),
  },
  { requiredKeys: ["role", "content"] },
);

test("any turns that the API would store make valid requests", () => {
  const source = fc.record({
    turns: fc.array(turn, { maxLength: 12 }),
    summary: fc.constantFrom(null, summary),
  });
  fc.assert(
    fc.property(source, (generated) => {
      expect(faultsOf(generated)).toEqual([]);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("the checkers notice broken requests", () => {
  const toolUse = { toolUseId: "a.b", name: "stock", input: [] };
  const content = [{ text: " " }, { toolUse }, { toolUse }];
  const toolResult = { toolUseId: "z", content: [] };
  const messages = [
    { role: "assistant" as const, content },
    { role: "user" as const, content },
    { role: "user" as const, content: [{ text: "hi" }, { toolResult }] },
  ];
  expect(converseFaults({ messages })).toHaveLength(11);

  const bad = { id: "x".repeat(41), type: "function" as const, function: { name: "stock", arguments: "1" } };
  const lone = [{ type: "server_tool_use", id: "s" }, ...Array(5).fill({ cache_control: {} })];
  expect(anthropicFaults({ messages: [{ role: "assistant", content: lone }] })).toHaveLength(4);
  const items = [
    { type: "reasoning", id: "rs_1" },
    { type: "function_call", id: "fc_2", call_id: " " },
    { content: "" },
  ];
  expect(responsesFaults(items)).toHaveLength(5);
  expect(openAIFaults([])).toEqual(["has a message"]);
  expect(
    openAIFaults([
      { role: "assistant", content: null, tool_calls: [] },
      { role: "assistant", content: null, tool_calls: [bad, bad] },
    ]),
  ).toHaveLength(7);
});
