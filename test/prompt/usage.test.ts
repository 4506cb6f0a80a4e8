import { AIMessage } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { EMPTY_MEMO, prepareReply, turnsOfReply } from "../../client/prompt/index.js";
import { fromModelMessages } from "../../client/prompt/providers/ai-sdk/read.js";
import { turnsOfMessage } from "../../client/prompt/providers/langchain/read.js";

const USAGE = { model: "m", inputTokens: 100, outputTokens: 7, cacheReadTokens: 30, cacheWriteTokens: 15 };

const converse = (usage: unknown, content: object[] = [{ text: "Hi" }]) => ({
  output: { message: { role: "assistant", content } },
  trace: { promptRouter: { invokedModelId: "m" } },
  usage,
});
const completion = (usage: unknown, model: unknown = "m") => ({
  model,
  choices: [{ message: { content: "Hi" } }],
  usage,
});
const bedrockCache = { outputTokens: 7, cacheReadInputTokens: 30, cacheWriteInputTokens: 15 };
const step = (outputTokens: number, ...ids: string[]) => ({
  response: { modelId: "m" },
  toolCalls: ids.map((toolCallId) => ({ toolCallId })),
  usage: { inputTokens: 100, outputTokens, inputTokenDetails: { cacheReadTokens: 30, cacheWriteTokens: 15 } },
});

test.for(
  Object.entries({
    Converse: turnsOfReply(converse({ inputTokens: 55, totalTokens: 107, ...bedrockCache })),
    "Strands with OpenAI's counts": turnsOfReply(
      converse({ inputTokens: 100, totalTokens: 107, ...bedrockCache }),
    ),
    Anthropic: turnsOfReply({
      type: "message",
      role: "assistant",
      model: "m",
      content: [{ type: "text", text: "Hi" }],
      usage: {
        input_tokens: 55,
        output_tokens: 7,
        cache_read_input_tokens: 30,
        cache_creation_input_tokens: 15,
      },
    }),
    "Chat Completions": turnsOfReply(
      completion({
        prompt_tokens: 100,
        completion_tokens: 7,
        prompt_tokens_details: { cached_tokens: 30, cache_write_tokens: 15 },
      }),
    ),
    Responses: turnsOfReply({
      model: "m",
      output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: "Hi" }] }],
      usage: {
        input_tokens: 100,
        output_tokens: 7,
        input_tokens_details: { cached_tokens: 30, cache_write_tokens: 15 },
      },
    }),
    "the AI SDK": fromModelMessages([{ role: "assistant", content: "Hi" }], { steps: [step(7)] }),
    LangChain: turnsOfMessage(
      new AIMessage({
        content: "Hi",
        response_metadata: { model_name: "m" },
        usage_metadata: {
          input_tokens: 100,
          output_tokens: 7,
          input_token_details: { cache_read: 30, cache_creation: 15 },
        },
      }),
    ),
  }),
)("the same call has the same usage from %s", ([, turns]) => {
  expect(turns).toEqual([{ role: "ASSISTANT", content: "Hi", usage: USAGE }]);
});

test("an input that is less than its cached tokens cannot have included them", () => {
  const [{ usage }] = turnsOfReply(completion({ prompt_tokens: 4, prompt_cache_hit_tokens: 96 }));
  expect(usage).toMatchObject({ inputTokens: 100, cacheReadTokens: 96 });
});

test.for([null, "many", {}, { prompt_tokens: -1, completion_tokens: NaN }])(
  "a usage of %j is none",
  (usage) => {
    expect(turnsOfReply(completion(usage))).toEqual([{ role: "ASSISTANT", content: "Hi" }]);
  },
);

test("odd counts and names are made to fit, and sink no reply", () => {
  const [{ usage }] = turnsOfReply(
    completion({ prompt_tokens: 1e99, completion_tokens: 1.5 }, "\n".repeat(999)),
  );
  expect(usage).toMatchObject({
    inputTokens: 2 ** 31 - 1,
    outputTokens: 2,
    model: expect.stringMatching(/^_{1,256}$/),
  });
});

test("a reply that becomes several turns counts once", () => {
  const calls = Array.from({ length: 300 }, (_, at) => ({
    toolUse: { toolUseId: `c${at}`, name: "t", input: {} },
  }));
  const turns = turnsOfReply(converse({ inputTokens: 1 }, calls));
  expect(turns.length).toBeGreaterThan(1);
  expect(turns.filter(({ usage }) => usage)).toHaveLength(1);
});

const call = () => ({
  role: "assistant",
  content: [{ type: "tool-call", toolCallId: "c", toolName: "t", input: {} }],
});
const result = () => ({
  role: "tool",
  content: [{ type: "tool-result", toolCallId: "c", toolName: "t", output: { type: "text", value: "2" } }],
});
const reply = { role: "assistant", content: "Two." };

test("each of the AI SDK's steps has its own usage, even if a call's id comes twice", () => {
  const turns = fromModelMessages([call(), result(), call(), result(), reply], {
    steps: [step(1, "c"), step(2, "c"), step(3)],
  });
  expect(turns.map(({ usage }) => usage?.outputTokens)).toEqual([1, undefined, 2, undefined, 3]);
});

test("a list that grows with each step repeats no turn for having lost its usage", async () => {
  const first = await prepareReply(
    fromModelMessages([call(), result()], step(1, "c")),
    { turns: [] },
    EMPTY_MEMO,
  );
  const grown = fromModelMessages([call(), result(), reply], step(2));
  const second = await prepareReply(grown, { turns: [] }, first.memoAfter(["a", "b"]));
  expect([...first.turns, ...second.turns].map(({ usage }) => usage?.outputTokens)).toEqual([
    1,
    undefined,
    2,
  ]);
});
