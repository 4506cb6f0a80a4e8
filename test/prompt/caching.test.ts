import { describe, expect, test } from "vitest";
import { toModelPrompt } from "../../client/frameworks/ai.js";
import { toConverse, toOpenAI } from "../../client/index.js";

const POINT = { cachePoint: { type: "default" } };
const MARKER = { anthropic: { cacheControl: { type: "ephemeral" } }, bedrock: POINT };
const turns = ["q1", "a1", "q2", "a2", "q3"].map((content, n) => ({
  id: `t${n}`,
  role: n % 2 ? ("ASSISTANT" as const) : ("USER" as const),
  content,
}));
const markedIn = (messages, isMarked) => messages.flatMap((message, at) => (isMarked(message) ? [at] : []));
const pointsIn = ({ messages }) => markedIn(messages, ({ content }) => "cachePoint" in content.at(-1));

describe("cache: true marks the instructions, the end of the last call's prompt, and the end", () => {
  test("for Converse, and changes nothing else", () => {
    const request = toConverse({ turns }, { system: "Be brief.", cache: true });
    expect([request.system, pointsIn(request)]).toEqual([
      [{ text: "Be brief." }, POINT],
      [2, 4],
    ]);
    const unmarked = JSON.stringify(request).replaceAll(`,${JSON.stringify(POINT)}`, "");
    expect(unmarked).toBe(JSON.stringify(toConverse({ turns }, { system: "Be brief." })));
  });

  test("for the AI SDK", () => {
    const { system, messages } = toModelPrompt({ turns }, { system: "Be brief.", cache: true });
    expect(system).toEqual([{ role: "system", content: "Be brief.", providerOptions: MARKER }]);
    expect(markedIn(messages, ({ providerOptions }) => providerOptions)).toEqual([2, 4]);
    expect(messages[4]).toEqual({ role: "user", content: "q3", providerOptions: MARKER });
  });

  test("within the limit of four, with the caller's own", () => {
    const system = [{ text: "A" }, POINT, { text: "B" }, POINT];
    const request = toConverse(
      { turns },
      { system, cache: true, toolConfig: { tools: [{ toolSpec: {} }, POINT] } },
    );
    expect([request.system, pointsIn(request)]).toEqual([system, [4]]);
  });
});

describe("system takes blocks", () => {
  const guarded = { guardContent: { text: { text: "C" } } };
  const own = { role: "system", content: "D", providerOptions: { any: { thing: 1 } } };
  const system = ["A", { type: "text", text: "B" }, { text: " " }, POINT, guarded, own];

  test("and each format keeps its own, and the text of the rest", () => {
    expect(toConverse({ turns }, { system }).system).toEqual([
      { text: "A" },
      { text: "B" },
      POINT,
      guarded,
      { text: "D" },
    ]);
    const plain = ["A", "B", "C", "D"].map((content) => ({ role: "system", content }));
    expect(toOpenAI({ turns: [] }, { system }).slice(0, -1)).toEqual(plain);
    expect(toModelPrompt({ turns }, { system }).system).toEqual(plain.with(3, own));
  });

  test("but nothing else", () => {
    expect(() => toConverse({ turns }, { system: 7 as never })).toThrow("system must be a string");
  });
});

test.each([
  [0, false],
  [1, true],
])("with %i of its turns outside the window, whether a prompt holds the summary is %s", (cut, isHeld) => {
  const source = {
    turns: turns.slice(cut),
    summary: { text: "Earlier.", throughTurnId: "t2", turnCount: 3 },
  };
  const prompts = [toConverse(source), toOpenAI(source), toModelPrompt(source)];
  expect(prompts.map((prompt) => JSON.stringify(prompt).includes("Earlier."))).toEqual([
    isHeld,
    isHeld,
    isHeld,
  ]);
});
