import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type PromptSource, type PromptTurn, toConverse, toOpenAI } from "../../client/formats/index.js";
import { hasSharedData, readConversations, turnsOf } from "../support/conversations.js";
import { converseFaults, openAIFaults } from "./rules.js";
import { stringsIn, toolConfig } from "./support.js";

const summary = { text: "The customer asked for SUMMARY-MARK.", throughTurnId: "0", turnCount: 5 };

const textIn = (request: unknown) => stringsIn(request).join("\n");

function inOrder(wanted: string[], text: string) {
  let from = 0;
  return wanted.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

function faultsOf(source: PromptSource) {
  const converse = [toConverse(source), toConverse(source, { toolConfig })];
  const openAI = toOpenAI(source);
  const requests = [...converse, openAI].map(textIn);
  const texts = (wanted: (turn: PromptTurn) => boolean) =>
    source.turns
      .filter((turn) => wanted(turn) && !turn.redacted && turn.content?.trim())
      .map((turn) => turn.content!);
  const keeps = (pieces: string[]) => requests.every((request) => inOrder(pieces, request));
  const instructions = [
    ...converse.map(({ system }) => system),
    openAI.filter(({ role }) => role === "system"),
  ];

  return [
    ...converse.flatMap(converseFaults),
    ...openAIFaults(openAI),
    ...(keeps(texts(({ role }) => role === "USER")) ? [] : ["drops or reorders what the customer said"]),
    ...(texts(() => true).every((text) => keeps([text])) ? [] : ["drops a turn"]),
    ...(keeps(["SUMMARY-MARK"]) === Boolean(source.summary) ? [] : ["drops the summary"]),
    ...(textIn(instructions).includes("SUMMARY-MARK") ? ["obeys the summary"] : []),
  ];
}

describe.skipIf(!hasSharedData)("real conversations (needs the shared data)", () => {
  test.each([1, 2, 5, 10, 100])("every window of up to %i turns makes valid requests", (size) => {
    const conversations = readConversations();
    const faults = conversations.flatMap((conversation) => {
      const all = turnsOf(conversation) as PromptTurn[];
      return all.flatMap((_, last) => {
        const omittedTurns = Math.max(0, last + 1 - size);
        const turns = all.slice(omittedTurns, last + 1);
        const found = [...faultsOf({ turns, omittedTurns }), ...faultsOf({ turns, summary })];
        return found.map((fault) => `${conversation.id} at ${last}: ${fault}`);
      });
    });
    expect(conversations).toHaveLength(380);
    expect(faults.slice(0, 10)).toEqual([]);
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
    { seed: 5, numRuns: 1000 },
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
  expect(openAIFaults([])).toEqual(["has a message"]);
  expect(
    openAIFaults([
      { role: "assistant", content: null, tool_calls: [] },
      { role: "assistant", content: null, tool_calls: [bad, bad] },
    ]),
  ).toHaveLength(6);
});
