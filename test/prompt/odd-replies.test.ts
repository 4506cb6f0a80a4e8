import { AIMessage } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { toOpenAI, turnsOfReply } from "../../client/prompt/index.js";
import { turnsOfMessage } from "../../client/prompt/providers/langchain/read.js";
import { toLangChain } from "../../client/prompt/providers/langchain/write.js";
import { bot, Transcript, user } from "./support.js";

const asking = {
  role: "assistant",
  content: "",
  tool_calls: [{ id: "a", type: "function", function: { name: "stock", arguments: "{}" } }],
};
const saved = async (drafts) => ({ turns: (await new Transcript().save([user("Hi"), ...drafts])).stored });

test("what OpenAI's client has parsed is neither stored nor sent back", () => {
  const [call] = asking.tool_calls;
  const tool_calls = [{ ...call, function: { ...call.function, parsed_arguments: { title: "Akira" } } }];

  expect(turnsOfReply({ ...asking, parsed: { copies: 4 }, tool_calls })).toEqual(turnsOfReply(asking));
});

test("a blank field beside calls goes back, and beside text it stores nothing", async () => {
  const blank = { reasoning_content: "" };
  expect(toOpenAI(await saved(turnsOfReply({ ...asking, ...blank })))[1]).toEqual({ ...asking, ...blank });

  const tool_calls = [{ id: "a", name: "stock", args: {} }];
  const source = await saved(
    turnsOfMessage(new AIMessage({ content: "", tool_calls, additional_kwargs: blank })),
  );
  expect(toLangChain(source).messages[1].additional_kwargs).toEqual(blank);

  expect(turnsOfReply({ role: "assistant", content: "Yes", ...blank })[0].native).toBeUndefined();
  expect(turnsOfReply(asking)[0].native).toBeUndefined();
});

test.each([{ refusal: "I cannot." }, { audio: { id: "x", transcript: "I cannot." } }])(
  "%j beside blank content is the reply's text",
  (fields) => {
    const turns = [
      ...turnsOfReply({ role: "assistant", content: "", ...fields }),
      ...turnsOfMessage(new AIMessage({ content: "", additional_kwargs: fields })),
    ];
    expect(turns.map(({ content }) => content)).toEqual(["I cannot.", "I cannot."]);
  },
);

test.each([[[{ volume: 3 }]], [["a", "b"]], [0], [false]])(
  "a tool's value %j is kept as JSON",
  async (content) => {
    const result = { role: "tool", tool_call_id: "a", content };
    const prompt = toOpenAI(await saved(turnsOfReply([asking, result])));
    expect(prompt[2]).toEqual({ ...result, content: JSON.stringify(content) });
  },
);

test("a late reply goes before the newer question", () => {
  const said = (turns, messageId?) => toOpenAI({ turns, messageId }).map(({ content }) => content);
  const questions = [
    { ...user("One"), responseId: "m1" },
    { ...user("Two"), responseId: "m2" },
  ];
  const late = { ...bot("To one"), responseId: "any", replyTo: "m1" };

  expect(said([...questions, late])).toEqual(["One", "To one", "Two"]);
  expect(said([...questions, { ...late, partial: true }], "m2")).toEqual(["One", "To one", "Two"]);
  expect(said([questions[1], late], "m2").slice(1)).toEqual(["To one", "Two"]);
  // A caller who answers the older message all the same goes on from that answer.
  expect(said([...questions, late], "m1")).toEqual(["One\n\nTwo", "To one"]);
});
