import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import {
  AIMessage,
  type BaseMessage,
  ChatMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { RunnableWithMessageHistory } from "@langchain/core/runnables";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { MemoryChatHistory } from "manga-memory/langchain";
import { expect, onTestFinished, test, vi } from "vitest";
import { withMemory } from "./langchain-chain.js";
import { all, down, drained, rig } from "../client/support.js";
import { claimed } from "../handoffs/helpers.js";
import { allTurns, uniqueId, useStack } from "../support/index.js";
import { clientOf, transcript } from "./support.js";

const stack = useStack();

class ScriptedModel extends BaseChatModel {
  prompts: BaseMessage[][] = [];
  constructor(private replies: AIMessage[] = []) {
    super({});
  }
  _llmType() {
    return "scripted";
  }
  async _generate(messages: BaseMessage[]) {
    this.prompts.push(messages);
    return { generations: [{ text: "", message: this.replies.shift() ?? new AIMessage("ok") }] };
  }
}

const call = { id: "call-1", name: "stock", args: { volume: 3 } };
const calling = () => new AIMessage({ content: "Looking.", tool_calls: [call] });
const result = () => new ToolMessage({ tool_call_id: call.id, content: "none", status: "error" });
const toolExchange = () => [new HumanMessage("Volume 3?"), calling(), result(), new AIMessage("Sold out.")];
const TOOL_TRANSCRIPT = [
  "USER Volume 3?",
  'ASSISTANT Looking. stock({"volume":3})',
  "TOOL none",
  "ASSISTANT Sold out.",
];

function session(memory = clientOf(stack), customerId?: string) {
  const sessionId = uniqueId();
  return {
    sessionId,
    config: { configurable: { sessionId } },
    history: () => new MemoryChatHistory(memory, { sessionId, customerId }),
    stored: () => transcript(stack, sessionId),
  };
}

test("a tool's call and result pass through RunnableWithMessageHistory intact", async () => {
  const { config, stored } = session();
  const model = new ScriptedModel([calling(), new AIMessage("Sold out.")]);
  const chain = withMemory(model, clientOf(stack));
  for (const message of [new HumanMessage("Volume 3?"), result(), new HumanMessage("Pity.")]) {
    await chain.invoke([message], config);
  }

  expect(await stored()).toEqual([...TOOL_TRANSCRIPT, "USER Pity.", "ASSISTANT ok"]);
  expect(model.prompts[1]!.map(({ type }) => type)).toEqual(["human", "ai", "tool"]);
  expect(model.prompts[2]).toMatchObject([
    { type: "human", content: "Volume 3?" },
    { type: "ai", content: "Looking.", tool_calls: [call] },
    { type: "tool", content: "none", tool_call_id: call.id, name: "stock", status: "error" },
    { type: "ai", content: "Sold out." },
    { type: "human", content: "Pity." },
  ]);
});

test("the same words said twice are two turns, with a prompt template and streaming", async () => {
  const { config, stored, history } = session();
  const prompt = ChatPromptTemplate.fromMessages([
    ["placeholder", "{history}"],
    ["human", "{input}"],
  ]);
  const chain = new RunnableWithMessageHistory({
    runnable: prompt.pipe(new FakeListChatModel({ responses: ["ok"] })),
    getMessageHistory: history,
    inputMessagesKey: "input",
    historyMessagesKey: "history",
  });
  await chain.invoke({ input: "yes" }, config);
  await all(await chain.stream({ input: "yes" }, config));
  expect(await stored()).toEqual(["USER yes", "ASSISTANT ok", "USER yes", "ASSISTANT ok"]);
});

test("every message is stored while the window steps and summaries land", async () => {
  const { sessionId, stored } = session();
  const model = new ScriptedModel();
  const getMessageHistory = () =>
    new MemoryChatHistory(clientOf(stack), { sessionId, window: "stable", maxTurns: 8 });
  const chain = new RunnableWithMessageHistory({ runnable: model, getMessageHistory });
  const texts = Array.from({ length: 7 }, (_, index) => `Order ${index} is late.`);
  for (const text of texts) {
    await chain.invoke([new HumanMessage(text)], { configurable: { sessionId } });
    await stack.stack.idle();
  }

  expect(await stored()).toEqual(texts.flatMap((text) => [`USER ${text}`, "ASSISTANT ok"]));
  expect(model.prompts.at(-1)![0]!.text).toContain("conversation_summary");
});

test("a turn from elsewhere, during the model's call, does not displace the message", async () => {
  const { config, stored, history } = session();
  const model = new ScriptedModel();
  const generate = model._generate.bind(model);
  model._generate = (messages) =>
    history()
      .addAIMessage("Welcome!")
      .then(() => generate(messages));
  await withMemory(model, clientOf(stack)).invoke([new HumanMessage("Hi")], config);
  expect(await stored()).toEqual(["ASSISTANT Welcome!", "USER Hi", "ASSISTANT ok"]);
});

test.for([1, 2, 3, 4])("an add that is retried after %i of its 4 messages doubles nothing", async (count) => {
  const { history, stored } = session();
  const [retrying, messages] = [history(), toolExchange()];
  await retrying.addMessages(messages.slice(0, count));
  await retrying.addMessages(messages);
  expect(await stored()).toEqual(TOOL_TRANSCRIPT);
});

test("a retry doubles nothing of an unfinished answer that has left the window", async () => {
  const sessionId = uniqueId();
  const history = new MemoryChatHistory(clientOf(stack), { sessionId, maxTurns: 1 });
  const messages = toolExchange();
  await history.addMessages(messages.slice(0, 2));
  await history.addMessage(new SystemMessage("Later."));
  await history.addMessages(messages);
  expect(await transcript(stack, sessionId)).toEqual(TOOL_TRANSCRIPT.toSpliced(2, 0, "SYSTEM Later."));
});

test("messages added one by one, each twice, are stored once", async () => {
  const { history, stored } = session();
  const retrying = history();
  for (const message of [new SystemMessage("Be brief."), ...toolExchange()]) {
    await retrying.addMessage(message);
    await retrying.addMessage(message);
  }
  expect(await stored()).toEqual(["SYSTEM Be brief.", ...TOOL_TRANSCRIPT]);
  expect((await retrying.getMessages()).map(({ type }) => type)).toEqual([
    "system",
    "human",
    "ai",
    "tool",
    "ai",
  ]);
});

test("a message with an id is stored once, with its first answer, whichever process retries", async () => {
  const { config, stored } = session();
  for (const reply of ["First", "Second"]) {
    const chain = withMemory(new ScriptedModel([new AIMessage(reply)]), clientOf(stack));
    await chain.invoke([new HumanMessage({ id: "m1", content: "Hi" })], config);
  }
  expect(await stored()).toEqual(["USER Hi", "ASSISTANT First"]);
});

test("a filtered reply that is added alone blocks the new message, and not one that a person handled", async () => {
  const { sessionId, history } = session();
  await history().addUserMessage("Handled");
  await stack.orchestrator.requestHandoff({ sessionId, reason: "Asked" });
  const { handoffId } = await stack.agent.claimHandoff({ sessionId });
  await stack.agent.releaseHandoff({ sessionId, handoffId, outcome: "RETURN_TO_BOT" });
  await history().addUserMessage("Forbidden");
  await history().addMessage(
    new AIMessage({ content: "No.", response_metadata: { finish_reason: "content_filter" } }),
  );
  const blocked = (await allTurns(stack.orchestrator, sessionId)).filter((turn) => turn.blocked);
  expect(blocked.map(({ content }) => content)).toEqual(["Forbidden", "No."]);
});

test("a call that never got its result stops blocking the conversation", async () => {
  const { history } = session();
  await history().addMessages(toolExchange().slice(0, 2));
  const types = async () => (await history().getMessages()).map(({ type }) => type);
  expect(await types()).toEqual(["human", "ai"]);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 301_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await types()).toEqual(["human", "ai", "tool"]);
});

test("in an outage the chain answers, and the exchange arrives through the queue", async () => {
  const { memory, api } = await rig(stack);
  const { config, stored } = session();
  api.fault = down;
  expect(
    (await withMemory(new ScriptedModel(), memory as never).invoke([new HumanMessage("Hi")], config)).text,
  ).toBe("ok");
  await expect.poll(() => stored().catch(() => [])).toEqual(["USER Hi", "ASSISTANT ok"]);
});

test("in an outage a tool's result from a later invoke is queued too, and keeps its place", async () => {
  const { memory, api } = await rig(stack);
  const { config, stored } = session();
  const chain = withMemory(new ScriptedModel([calling(), new AIMessage("Sold out.")]), memory as never);
  await chain.invoke([new HumanMessage("Volume 3?")], config);
  api.fault = down;
  await chain.invoke([result()], config);
  await drained(stack);
  expect(await stored()).toEqual(TOOL_TRANSCRIPT);
});

test("RunnableWithMessageHistory only warns when a save is refused", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
  onTestFinished(() => warn.mockRestore());
  const { config, stored } = session();
  await withMemory(new ScriptedModel(), clientOf(stack)).invoke(
    [new HumanMessage("x".repeat(70_000))],
    config,
  );
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("MemoryError"));
  await expect(stored()).rejects.toMatchObject({ errorType: "SessionNotFound" });
});

test("while a person has the conversation, the chain stops before its model, and the message can still be added", async () => {
  const { sessionId } = await claimed(stack);
  const model = new ScriptedModel();
  const invoking = withMemory(model, clientOf(stack)).invoke([new HumanMessage("Hi")], {
    configurable: { sessionId },
  });
  await expect(invoking).rejects.toMatchObject({ errorType: "HandedOff" });
  await new MemoryChatHistory(clientOf(stack), { sessionId }).addUserMessage("Hi");
  expect([model.prompts, await transcript(stack, sessionId)]).toEqual([[], ["USER Hi"]]);
});

test("it takes no floor, waits for no tool, and is never overtaken", async () => {
  const { sessionId, history, stored } = session();
  const exchange = await (await clientOf(stack).open({ sessionId })).begin({ messageId: "m", text: "Hi" });
  await exchange.save({ role: "ASSISTANT", toolCalls: [{ id: "a", name: "slow", arguments: "{}" }] });
  await history().addMessages(toolExchange());
  await exchange.save("Still mine.");
  expect((await stored()).slice(2)).toEqual([...TOOL_TRANSCRIPT, "ASSISTANT Still mine."]);
});

test("only its customer can read, add to or clear a session", async () => {
  const { sessionId, history, stored } = session(clientOf(stack), "ada");
  const own = history();
  await own.addUserMessage("Hi");
  for (const customerId of ["bob", undefined]) {
    const other = new MemoryChatHistory(clientOf(stack), { sessionId, customerId });
    for (const act of [() => other.getMessages(), () => other.addAIMessage("x"), () => other.clear()]) {
      await expect(act()).rejects.toMatchObject({ errorType: "SessionIdConflict" });
    }
  }
  expect(await own.getMessages()).toHaveLength(1);
  await own.clear();
  expect([await own.getMessages(), await stored()]).toEqual([[], []]);
});

test("a message of an unknown kind is refused before anything is stored", async () => {
  const { history, stored } = session();
  const content = [
    { type: "thinking", thinking: "Hm." },
    { type: "text", text: "Looking." },
    { type: "tool_use", ...call },
  ];
  await history().addMessage(new AIMessage({ content, tool_calls: [call] }));
  const unknown = [new HumanMessage("Hi"), new ChatMessage("Hi", "critic")];
  await expect(history().addMessages(unknown)).rejects.toThrow("Only human");
  expect(await stored()).toEqual([TOOL_TRANSCRIPT[1]]);
  expect(() => new MemoryChatHistory(clientOf(stack), {} as never)).toThrow("sessionId");
});
