import { describe, expect, test } from "vitest";
import { toModelPrompt } from "../../client/prompt/providers/ai-sdk/write.js";
import { toAnthropic, toConverse, toOpenAI, toResponses } from "../../client/prompt/index.js";
import { calls, CLAUDE, LLAMA, NOVA, result, toolConfig } from "./support.js";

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

describe("with no option set, a prompt is marked as far as its model allows", () => {
  const loop = [...turns, calls("a"), result("a", "A")];

  test.each([
    [CLAUDE, [4, 6], "1h"],
    [`arn:aws:bedrock:us-east-1:111122223333:inference-profile/${CLAUDE}`, [4, 6], "1h"],
    ["global.anthropic.claude-opus-4-6-v1", [4, 6], "1h"],
    ["us.anthropic.claude-sonnet-4-20250514-v1:0", [4, 6], undefined],
    [NOVA, [4], undefined],
  ])("Converse with %s", (modelId, points, ttl) => {
    const request = toConverse({ turns: loop }, { modelId, toolConfig, system: "S" });
    expect([request.modelId, request.system, pointsIn(request)]).toEqual([
      modelId,
      [{ text: "S" }, POINT],
      points,
    ]);
    const long = toConverse({ turns }, { modelId, system: "S", cache: "1h" });
    expect(long.system[1]).toEqual({ cachePoint: { type: "default", ttl } });
  });

  test.each([
    { modelId: LLAMA },
    { modelId: "anthropic.claude-3-haiku-20240307-v1:0" },
    {},
    { modelId: CLAUDE, cache: false },
  ])("but not Converse with %j", (options) =>
    expect(JSON.stringify(toConverse({ turns }, { system: "S", ...options }))).not.toContain("cachePoint"),
  );

  test.each([
    [undefined, ["anthropic"], [4, 6]],
    ["anthropic/claude-sonnet-4.5", ["anthropic"], [4, 6]],
    [{ provider: "amazon-bedrock", modelId: CLAUDE }, ["anthropic", "bedrock"], [4, 6]],
    [{ provider: "amazon-bedrock", modelId: NOVA }, ["anthropic", "bedrock"], [4]],
    [{ provider: "amazon-bedrock", modelId: LLAMA }, [], []],
  ])("the AI SDK with %j", (model, providers, marked) => {
    const { messages } = toModelPrompt({ turns: loop }, { model });
    expect(Object.keys(messages[4].providerOptions ?? {})).toEqual(providers);
    expect(markedIn(messages, ({ providerOptions }) => providerOptions)).toEqual(marked);
  });

  test("and a mistyped option is refused", () => {
    expect(() => toAnthropic({ turns }, { cache: "1hr" })).toThrow('cache must be true, false or "1h"');
  });
});

describe("a caller's own markers", () => {
  test.each([
    ["1h", "1h"],
    [undefined, undefined],
  ])("with a ttl of %s are never followed by a longer one", (ttl, ours) => {
    const system = [{ type: "text", text: "S", cache_control: { type: "ephemeral", ttl } }];
    const request = toAnthropic({ turns }, { system, cache: "1h" });
    expect(request.system).toEqual(system);
    expect(request.messages[4].content[0].cache_control).toEqual({ type: "ephemeral", ttl: ours });
  });

  test("are kept for OpenAI", () => {
    const marker = { prompt_cache_breakpoint: { mode: "explicit" } };
    const system = [{ text: "A", ...marker }, "B"];
    const message = (type) => ({
      role: "system",
      content: [
        { type, text: "A", ...marker },
        { type, text: "B" },
      ],
    });
    expect(toOpenAI({ turns }, { system })[0]).toEqual(message("text"));
    expect(toResponses({ turns }, { system }).input[0]).toEqual(message("input_text"));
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
    expect(toOpenAI({ turns: [] }, { system })[0]).toEqual({ role: "system", content: "A\n\nB\n\nC\n\nD" });
    expect(toModelPrompt({ turns }, { system }).system).toEqual(plain.with(3, own));
  });

  test("and a message whose content is a list of parts", () => {
    const message = { role: "system", content: ["A", "B"].map((text) => ({ type: "text", text })) };
    expect(toConverse({ turns }, { system: [message] }).system).toEqual([{ text: "A" }, { text: "B" }]);
  });

  test.for([7, { instructions: "A" }, { text: 7 }])("but not %j, which would be left out", (system) => {
    expect(() => toConverse({ turns }, { system: system as never })).toThrow("system must be a string");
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
