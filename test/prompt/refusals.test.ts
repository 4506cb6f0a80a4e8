// Requests that a provider is known to refuse.

import { expect, test } from "vitest";
import { toAnthropic, toConverse, toOpenAI, toResponses, turnsOfReply } from "../../client/prompt/index.js";
import { firstHalf, pdf, png } from "../attachments/samples.js";
import { DIALECTS } from "./dialects.js";
import { summary } from "./faults.js";
import { converseFaults, openAIFaults } from "./rules.js";
import {
  bot,
  calls,
  CLAUDE,
  having,
  LLAMA,
  NOVA,
  result,
  stringsIn,
  toolConfig,
  Transcript,
  user,
} from "./support.js";

const csv = (text: string) => ({ bytes: Buffer.from(text), name: "orders.csv" });
const saved = async (...turns) => ({ turns: (await new Transcript().save(turns)).stored });

test.each([
  ["a summary", { turns: [user("Hi")], summary }, 1],
  ["two messages in a row", { turns: [user("Hi"), user("Hello?")] }, 1],
  [
    "an agent's reply",
    { turns: [user("Hi"), bot("Wait."), { role: "AGENT", content: "Here." }, user("Oh")] },
    3,
  ],
  ["a greeting from the shop", { turns: [bot("Welcome!"), user("Hi")] }, 3],
])("after %s, roles alternate from a user and nothing is lost", (_, source, length) => {
  for (const { prompt, faults } of [DIALECTS.openAI, DIALECTS.aiSdk, DIALECTS.langChain]) {
    const messages = prompt(source);
    expect([faults(messages), messages.length]).toEqual([[], length]);
    for (const { content } of source.turns) expect(JSON.stringify(messages)).toContain(content);
  }
});

test("the caller's instructions and the stored ones are one system message", () => {
  const messages = toOpenAI(
    { turns: [{ role: "SYSTEM", content: "Be brief." }, user("Hi")] },
    { system: "Sell." },
  );
  expect(messages).toEqual([
    { role: "system", content: "Sell.\n\nBe brief." },
    { role: "user", content: "Hi" },
  ]);
  expect(openAIFaults([messages[0], ...messages])).toEqual(["has one system message, first"]);
});

test.each([
  ["a CSV file", CLAUDE, csv("a,b"), ["text", "cachePoint"]],
  [
    "a Word file",
    CLAUDE,
    { bytes: Buffer.from("PK\x03\x04PK\x05\x06"), name: "a.docx" },
    ["document", "text", "cachePoint"],
  ],
  ["a photo", NOVA, png(), ["image", "text", "cachePoint"]],
])("a cache marker does not come straight after %s", (_, modelId, file, kinds) => {
  const { messages } = toConverse({ turns: [having(user("Look"), file)] }, { modelId });
  expect(messages[0].content.flatMap(Object.keys)).toEqual(kinds);
});

test.each([CLAUDE, NOVA])(
  "%s gets a tool's PDF after the results, and its photo in them",
  async (modelId) => {
    const document = { format: "pdf", name: "label", source: { bytes: pdf().bytes } };
    const turns = [
      having(user("Print my label"), pdf()),
      calls("a", "b"),
      ...turnsOfReply({ toolResult: { toolUseId: "a", content: [{ text: "Printed" }, { document }] } }),
      having(result("b", "Packed"), png()),
    ];
    const request = toConverse({ turns }, { modelId, toolConfig });
    expect(converseFaults(request)).toEqual([]);
    expect(request.messages[2].content[1].toolResult.content[0]).toHaveProperty("image");
    const { name, citations } = request.messages.at(-1).content[0].document;
    expect([name, citations]).toEqual(["label", modelId === CLAUDE ? { enabled: true } : undefined]);
  },
);

test.each([
  [LLAMA, ["document"]],
  ["us.anthropic.claude-3-5-haiku-20241022-v1:0", ["document"]],
  ["openai.gpt-oss-120b-1:0", []],
  ["qwen.qwen3-vl-235b-a22b", ["image"]],
  ["us.meta.llama3-2-90b-instruct-v1:0", ["image", "document"]],
])("of a photo and a PDF, %s gets %j", (modelId, kinds) => {
  const { messages } = toConverse({ turns: [having(user("Look"), png(), pdf())] }, { modelId, cache: false });
  expect(messages[0].content.flatMap(Object.keys)).toEqual([...kinds, "text"]);
});

test("Nova gets no marker after a result, which Claude takes", () => {
  const request = (modelId) =>
    toConverse({ turns: [user("Hi"), calls("a"), result("a", "A")] }, { modelId, toolConfig });
  expect(request(NOVA).messages[2].content.flatMap(Object.keys)).toEqual(["toolResult"]);
  expect(converseFaults({ ...request(CLAUDE), modelId: NOVA })).toEqual([
    "has no marker after a result or an image on Nova",
  ]);
});

test.each([
  [CLAUDE, { content: [{ json: { code: 7 } }], status: "error" }],
  [NOVA, { content: [{ json: { code: 7 } }], status: "error" }],
  [LLAMA, { content: [{ text: 'Error: {"code":7}' }] }],
  [undefined, { content: [{ text: 'Error: {"code":7}' }] }],
])("%s is told of a failed call in a way that it takes", async (modelId, expected) => {
  const failed = { toolResult: { toolUseId: "a", content: [{ json: { code: 7 } }], status: "error" } };
  const { messages } = toConverse(await saved(user("Hi"), calls("a"), ...turnsOfReply(failed)), {
    modelId,
    toolConfig,
  });
  expect(messages[2].content[0]).toEqual({ toolResult: { toolUseId: "a", ...expected } });
});

test.each([
  [CLAUDE, { signature: "c2ln" }, true],
  [CLAUDE, {}, false],
  [NOVA, { signature: "c2ln" }, false],
  ["moonshotai.kimi-k2.5", { signature: "c2ln" }, false],
  ["moonshotai.kimi-k2.5", {}, true],
  ["arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1", { signature: "c2ln" }, true],
])("in mid-answer, %s gets reasoning with %j: %s", async (modelId, signed, isSent) => {
  const toolUse = { toolUseId: "a", name: "stock", input: {} };
  const content = [{ reasoningContent: { reasoningText: { text: "Hm.", ...signed } } }, { toolUse }];
  const source = await saved(user("Hi"), ...turnsOfReply({ role: "assistant", content }), result("a", "A"));
  expect(toConverse(source, { modelId, toolConfig }).messages[1].content).toEqual(
    isSent ? content : [{ toolUse }],
  );
});

test.each([[[1, 2]], ["two"], [2], [{ d: { __type: "Shop.Order" } }]])(
  "%j as a result's json goes as text",
  async (json) => {
    const source = await saved(
      user("Hi"),
      calls("a"),
      ...turnsOfReply({ toolResult: { toolUseId: "a", content: [{ json }] } }),
    );
    expect(toConverse(source, { toolConfig }).messages[2].content).toEqual([
      { toolResult: { toolUseId: "a", content: [{ text: JSON.stringify(json) }] } },
    ]);
  },
);

test.each([
  [
    "OpenAI's container",
    toResponses,
    {
      output: [
        { type: "code_interpreter_call", id: "ci", container_id: "EXPIRES", code: "1 + 1" },
        {
          type: "message",
          role: "assistant",
          content: [{ type: "output_text", text: "Two.", annotations: [{ container_id: "EXPIRES" }] }],
        },
        { type: "function_call", call_id: "a", name: "stock", arguments: "{}" },
      ],
    },
    { type: "function_call_output", call_id: "a", output: [{ type: "input_file", file_id: "EXPIRES" }] },
  ],
  [
    "Anthropic's container",
    toAnthropic,
    {
      role: "assistant",
      content: [
        { type: "server_tool_use", id: "EXPIRES", name: "code_execution", input: {} },
        { type: "text", text: "Two." },
        {
          type: "tool_use",
          id: "a",
          name: "stock",
          input: {},
          caller: { type: "code_execution", tool_id: "EXPIRES" },
        },
      ],
    },
    {
      type: "tool_result",
      tool_use_id: "a",
      content: [{ type: "image", source: { type: "file", file_id: "EXPIRES" } }],
    },
  ],
])("%s and files are named only in their own exchange", async (_, write, reply, answer) => {
  const { turns } = await saved(user("Add"), ...turnsOfReply([reply, answer]));
  expect(stringsIn(write({ turns })).filter((text) => text === "EXPIRES")).toHaveLength(3);
  const later = stringsIn(write({ turns: [...turns, bot("Done."), user("Thanks")] }));
  expect([later.includes("Two."), later.includes("EXPIRES")]).toEqual([true, false]);
});

test.each(Object.entries(DIALECTS))(
  "in %s, half a photo and one that a model refused are lines",
  (_, { prompt }) => {
    const refused = having(user("This?"), png());
    const turns = [
      having(user("Look"), firstHalf(png())),
      { ...refused, refusedFiles: [refused.attachments[0].id] },
    ];
    const text = JSON.stringify(prompt({ turns }));
    expect(text).toMatch(/It is damaged.*provider refused it/);
    expect(text).not.toMatch(/iVBOR|"0":137/);
  },
);

test("a long text file keeps its head and tail, and many share one budget", () => {
  const long = (row: string) => csv(`HEAD\n${row.repeat(1_700_000 / Buffer.byteLength(row))}TAIL`);
  const textOf = (turns) => stringsIn(toOpenAI({ turns })).join();
  for (const [row, most] of [
    ["volume,3\n", 41_000],
    ["在庫あり\n", 13_000],
  ]) {
    const text = textOf([having(user("Look"), long(row))]);
    expect(text).toMatch(/HEAD[^]*characters were cut here[^]*TAIL/);
    expect(text.length).toBeLessThan(most);
  }
  const one = having(user("Look"), long("volume,3\n"));
  const text = textOf(Array.from({ length: 20 }, () => [{ ...one }, bot("Seen")]).flat());
  expect(text.match(/HEAD/g).length).toBeLessThanOrEqual(10);
  expect(text).toContain("too many files");
});
