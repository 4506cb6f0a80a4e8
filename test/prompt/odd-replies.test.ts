import { AIMessage } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { replyId } from "../../client/chat/replies.js";
import { toOpenAI, turnsOfReply } from "../../client/prompt/index.js";
import { turnsOfMessage } from "../../client/prompt/langchain-reply.js";
import { messagesOf } from "../../client/prompt/langchain.js";
import { normalize } from "../../client/prompt/normalize.js";
import { answerOf, shownOf } from "../../client/prompt/shown.js";
import { bot, Transcript, user } from "./support.js";

const asking = {
  role: "assistant",
  content: "",
  tool_calls: [{ id: "a", type: "function", function: { name: "stock", arguments: "{}" } }],
};
const saved = async (drafts) => ({ turns: (await new Transcript().save([user("Hi"), ...drafts])).stored });

test("a blank field beside calls goes back, and beside text it stores nothing", async () => {
  const blank = { reasoning_content: "" };
  expect(toOpenAI(await saved(turnsOfReply({ ...asking, ...blank })))[1]).toEqual({ ...asking, ...blank });

  const tool_calls = [{ id: "a", name: "stock", args: {} }];
  const source = await saved(
    turnsOfMessage(new AIMessage({ content: "", tool_calls, additional_kwargs: blank })),
  );
  expect(messagesOf(normalize(source, { format: "langchain" }))[1].additional_kwargs).toEqual(blank);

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

test.each(["m1", "m".repeat(128)])("a late reply to message %# is no part of the next one's answer", (id) => {
  const turns = [
    { ...user("One"), responseId: id },
    { ...user("Two"), responseId: "m2" },
    { ...bot("To one"), responseId: replyId(id, 1) },
    { ...bot("To two"), responseId: replyId("m2", 1) },
  ];
  expect(answerOf(shownOf({ turns }))).toEqual([3]);
});

test.each(["m1", "m".repeat(128)])("a late reply to message %# goes before the newer question", (id) => {
  const said = (turns, messageId?) => toOpenAI({ turns, messageId }).map(({ content }) => content);
  const questions = [
    { ...user("One"), responseId: id },
    { role: "SYSTEM", content: "Note", responseId: "n" },
    { ...user("Two"), responseId: "m2" },
  ];
  const late = { ...bot("To one"), responseId: replyId(id, 1) };
  const inPlace = ["One", expect.stringContaining("Note"), "To one", "Two"];

  expect(said([...questions, late])).toEqual(inPlace);
  expect(said([...questions, { ...late, partial: true }], "m2")).toEqual(inPlace);
  expect(said([questions[2], late], "m2")).toEqual(["To one", "Two"]);
  // A caller who answers the older message all the same goes on from that answer.
  expect(said([...questions, late], id).slice(-2)).toEqual(["Two", "To one"]);
});
