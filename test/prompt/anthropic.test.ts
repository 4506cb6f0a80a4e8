import { expect, test } from "vitest";
import { toAnthropic, toConverse, turnsOfReply } from "../../client/prompt/index.js";
import { anthropicFaults } from "./rules.js";
import { bot, Transcript, user } from "./support.js";

const text = (said: string) => ({ type: "text", text: said });
const message = (content: object[], stop_reason = "end_turn") => ({
  type: "message",
  id: "msg_1",
  role: "assistant",
  content,
  stop_reason,
  usage: {},
});
const thinking = [
  { type: "thinking", thinking: "Hm.", signature: "c2ln" },
  { type: "redacted_thinking", data: "eA==" },
];
const search = { type: "server_tool_use", id: "s", name: "web_search", input: { query: "date" } };
const found = { type: "web_search_tool_result", tool_use_id: "s", content: [{ encrypted_content: "eA==" }] };
const cited = {
  ...text("May."),
  citations: [{ type: "web_search_result_location", encrypted_index: "eA==" }],
};
const use = { type: "tool_use", id: "a", name: "stock", input: {} };
const pause = message([...thinking, search], "pause_turn");
const marker = { cache_control: { type: "ephemeral" } };

async function after(...replies) {
  const transcript = await new Transcript().save([user("When?")]);
  for (const reply of replies) await transcript.save(reply.role === "USER" ? [reply] : turnsOfReply(reply));
  return { turns: transcript.stored };
}

test("plain text, calls and results store nothing extra", () => {
  const result = {
    type: "tool_result",
    tool_use_id: "a",
    content: [{ ...text("Down"), ...marker }],
    is_error: true,
    ...marker,
  };
  expect(
    turnsOfReply([message([{ ...text("Hi"), citations: null }, use]), { role: "user", content: [result] }]),
  ).toEqual([
    { role: "ASSISTANT", content: "Hi", toolCalls: [{ id: "a", name: "stock", arguments: "{}" }] },
    { role: "TOOL", toolCallId: "a", content: "Down", isError: true },
  ]);
});

test("a bare message and a result with a link go back as they came", async () => {
  const image = { type: "image", source: { type: "url", url: "https://shop.invalid/a.png" } };
  const sent = [
    { role: "assistant", content: [...thinking, use] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: [text("Cover"), image] }] },
  ];
  expect(toAnthropic(await after(...sent), { cache: false }).messages.slice(1)).toEqual(sent);
});

test("a refusal keeps its exchange out of later prompts", () => {
  expect(turnsOfReply(message([], "refusal"))).toEqual([{ role: "ASSISTANT", content: "", blocked: true }]);
});

test("a paused turn ends the prompt as it came, and what follows joins it", async () => {
  expect(toAnthropic(await after(pause)).messages.at(-1)).toEqual({
    role: "assistant",
    content: pause.content,
  });
  expect(toConverse(await after(pause)).messages).toEqual([{ role: "user", content: [{ text: "When?" }] }]);
  const goingOn = await after(pause, message([found, cited, use]));
  expect(toAnthropic(goingOn).messages[1].content).toEqual([...pause.content, found, cited, use]);
  const later = await after(pause, message([found, cited]), user("Thanks"));
  expect(toAnthropic(later).messages[1]).toEqual({ role: "assistant", content: [text("May.")] });
});

test("a server tool's call and result go together or not at all", async () => {
  const { turns } = await after(pause, message([found, cited]), user("Thanks"));
  for (const source of [{ turns: turns.slice(2), omittedTurns: 2 }, await after(pause, user("Hello?"))])
    expect(anthropicFaults(toAnthropic(source))).toEqual([]);
});

test("cache marks the instructions and two messages, within four markers, and never thinking", async () => {
  const turns = [user("1"), bot("2"), user("3"), bot("4"), user("5")];
  const marked = ({ system, messages }) =>
    [...system, ...messages.flatMap(({ content }) => content)]
      .filter((block) => block.cache_control)
      .map((block) => block.text);
  expect(marked(toAnthropic({ turns }, { system: "S" }))).toEqual(["S", "3", "5"]);
  expect(marked(toAnthropic({ turns }, { system: "S", cache: false }))).toEqual([]);
  const system = [..."ABC"].map((said) => ({ ...text(said), ...marker }));
  expect(marked(toAnthropic({ turns }, { system, cache: true }))).toEqual([..."ABC5"]);
  expect(marked(toAnthropic({ turns }, { system: "S", tools: [marker, marker] }))).toEqual(["3", "5"]);
  const stillThinking = await after(message([text("So"), ...thinking], "pause_turn"));
  expect(marked(toAnthropic(stillThinking, { system: "S" }))).toEqual(["S", "When?"]);
});
