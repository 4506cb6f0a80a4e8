import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage, HumanMessage } from "@langchain/core/messages";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import { createAgent, humanInTheLoopMiddleware, piiMiddleware, tool, toolStrategy } from "langchain";
import { memoryMiddleware } from "manga-memory/langchain-agent";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { shopAgent } from "../../examples/langchain.js";
import { dataUrl, png } from "../attachments/samples.js";
import { allTurns, uniqueId, useStack } from "../support/index.js";
import { clientOf, signatureOf, takeOver, transcript } from "./support.js";

const stack = useStack();
process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = "false";

type Step = AIMessage | ((prompt: BaseMessage[]) => AIMessage | Promise<AIMessage>);

/** Gives each step in turn, and then "ok". */
class Scripted extends BaseChatModel {
  prompts: string[][] = [];
  steps: Step[];
  constructor(...steps: Step[]) {
    super({});
    this.steps = steps;
  }
  _llmType() {
    return "scripted";
  }
  bindTools() {
    return this;
  }
  async _generate(prompt: BaseMessage[]) {
    this.prompts.push(prompt.map(({ type, text }) => `${type} ${text}`.trim()));
    const step = this.steps.shift() ?? new AIMessage("ok");
    return { generations: [{ text: "", message: typeof step === "function" ? await step(prompt) : step }] };
  }
}

const call = (id: string, volume = 3, content: AIMessage["content"] = "") =>
  new AIMessage({ content, tool_calls: [{ id, name: "stock", args: { volume } }] });
const stockTool = (run: (input: { volume: number }) => unknown = () => "2 left", more = {}) =>
  tool(run, { name: "stock", description: "Stock", schema: z.object({ volume: z.number() }), ...more });
const LOOP = ["USER Volume 3?", 'ASSISTANT stock({"volume":3})', "TOOL 2 left", "ASSISTANT ok"];

function session() {
  const ids = { sessionId: uniqueId(), customerId: uniqueId() };
  return {
    ...ids,
    config: { configurable: { ...ids, thread_id: ids.sessionId } },
    stored: () => transcript(stack, ids.sessionId),
    /** Each call is a new process. */
    say: (model: Scripted, text: string, messageId = uniqueId(), stock = stockTool()) =>
      shopAgent(clientOf(stack), { model, tools: [stock] })({ ...ids, messageId, text }),
  };
}

const agentWith = (model: Scripted, middleware: unknown[] = [], more = {}) =>
  createAgent({
    model,
    tools: [stockTool()],
    middleware: [memoryMiddleware(clientOf(stack)), ...middleware],
    ...more,
  });

test("each step is saved before the next, and the next message sees them all", async () => {
  const { say, stored, sessionId } = session();
  const seen: string[][] = [];
  const look = async <Value>(value: Value) => (seen.push(await stored()), value);
  const model = new Scripted(call("a"), () => look(new AIMessage("ok")));
  expect(
    await say(
      model,
      "Volume 3?",
      "m1",
      stockTool(() => look("2 left")),
    ),
  ).toBe("ok");
  expect([...seen, await stored()]).toEqual([LOOP.slice(0, 2), LOOP.slice(0, 3), LOOP]);
  expect((await allTurns(stack.orchestrator, sessionId)).map(({ native }) => native)).toEqual(
    LOOP.map(() => null),
  );

  await say(model, "Thanks");
  expect(model.prompts.at(-1)).toEqual([
    "system You help the customers of a manga shop.",
    ...["human Volume 3?", "ai", "tool 2 left", "ai ok", "human Thanks"],
  ]);
});

test("the window is stable: past ten turns, a prompt still begins with the one before", async () => {
  const { say } = session();
  const model = new Scripted();
  for (let count = 0; count < 7; count++) await say(model, `Question ${count}`);
  expect(model.prompts[6]).toEqual([...model.prompts[5]!, "ai ok", "human Question 6"]);
});

test("the model is not called for a message that has its reply, or while a person has the conversation", async () => {
  const { say, stored, sessionId, config } = session();
  const model = new Scripted();
  await say(model, "Hi", "m1");
  const again = await agentWith(model).invoke(
    { messages: [{ role: "user", id: "m1", content: "Hi" }] },
    config,
  );
  expect(again.messages.at(-1)).toMatchObject({
    content: "ok",
    response_metadata: { memory: { isRepeat: true } },
  });
  await takeOver(stack, sessionId);
  const { messages } = await agentWith(model).invoke({ messages: "Hello?" }, config);
  expect(messages.at(-1)).toMatchObject({ content: "", response_metadata: { memory: { withAgent: true } } });
  expect(model.prompts).toHaveLength(1);
  expect(await stored()).toEqual(["USER Hi", "ASSISTANT ok", "USER Hello?"]);
});

test("text that a takeover refused is not in the result", async () => {
  const { config, sessionId } = session();
  const model = new Scripted(() => takeOver(stack, sessionId).then(() => call("a", 3, "Refunding now.")));
  const { messages } = await agentWith(model).invoke({ messages: "Hi" }, config);
  expect(messages).toMatchObject([
    { content: "Hi" },
    { content: "", response_metadata: { memory: { withAgent: true } } },
  ]);
});

test.for([
  ["anthropic", "claude", undefined, { type: "ephemeral", ttl: "5m" }],
  ["anthropic", "claude", false, undefined],
  [
    "chat_bedrock_converse",
    "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
    "1h",
    { type: "ephemeral", ttl: "1h" },
  ],
  ["chat_bedrock_converse", "anthropic.claude-3-haiku-20240307-v1:0", undefined, undefined],
  ["openai", "gpt", undefined, undefined],
])("%s with %s and cache: %s gets the setting %j", async ([name, id, cache, setting]) => {
  const model = Object.assign(new Scripted(), { model: id, _llmType: () => name });
  const bindTools = vi.spyOn(model, "bindTools");
  await agentWith(model, [], { middleware: [memoryMiddleware(clientOf(stack), { cache })] }).invoke(
    { messages: "Hi" },
    session().config,
  );
  expect(bindTools.mock.lastCall![1].cache_control).toEqual(setting);
});

test.for([false, true])(
  "a tool's own interrupt holds up nobody (the customer writes again: %s)",
  async (writes) => {
    const { config, say } = session();
    const done = vi.fn(() => "2 left");
    const more = { tools: [stockTool(() => (interrupt("Sure?"), done()))], checkpointer: new MemorySaver() };
    await agentWith(new Scripted(call("a")), [], more).invoke({ messages: "Volume 3?" }, config);
    if (writes) await say(new Scripted(), "Never mind");
    const { messages } = await agentWith(new Scripted(), [], more).invoke(
      new Command({ resume: "Yes" }),
      config,
    );
    expect([done.mock.calls.length, messages.at(-1).text]).toEqual(writes ? [0, ""] : [1, "ok"]);
  },
);

test("what other middleware masks in a tool's result is not stored", async () => {
  const { config, stored } = session();
  const masks = [piiMiddleware("email", { applyToToolResults: true })];
  await agentWith(new Scripted(call("a")), masks, { tools: [stockTool(() => "me@example.com")] }).invoke(
    { messages: "Hi" },
    config,
  );
  expect((await stored())[2]).toBe("TOOL [REDACTED_EMAIL]");
});

test("after a crash another process goes on, with the signed reasoning and without running the tool again", async () => {
  const { say, stored } = session();
  const signed = (prompt: BaseMessage[]) => signatureOf(prompt.map(({ text }) => text));
  const thinking = (prompt: BaseMessage[]) => [
    { type: "thinking", thinking: "Hm.", signature: signed(prompt) },
  ];
  const run = vi.fn(() => "2 left");
  const crashing = new Scripted(
    (prompt) => call("a", 3, thinking(prompt)),
    () => Promise.reject(new Error("Crash")),
  );
  await expect(say(crashing, "Volume 3?", "m1", stockTool(run))).rejects.toThrow("Crash");

  let resumed: BaseMessage[] = [];
  await say(
    new Scripted((prompt) => ((resumed = prompt), new AIMessage("ok"))),
    "Volume 3?",
    "m1",
    stockTool(run),
  );
  expect(resumed[2]!.content).toEqual(thinking(resumed.slice(0, 2)));
  expect(resumed[3]!.text).toBe("2 left");
  expect(run).toHaveBeenCalledOnce();
  expect(await stored()).toEqual(LOOP);
});

test("a tool's error goes to the model, and a direct result is the reply", async () => {
  const { say, stored } = session();
  const stock = stockTool(({ volume }) => (volume ? "2 left" : Promise.reject(new Error("None"))), {
    returnDirect: true,
  });
  const model = new Scripted(call("a", 0), call("b"));
  expect(await say(model, "Hi", "m1", stock)).toBe("2 left");
  expect((await stored()).slice(2)).toEqual([
    expect.stringMatching(/^TOOL Error: None/),
    ...LOOP.slice(1, 3),
    "ASSISTANT 2 left",
  ]);
});

test("one agent keeps customers apart, even with the same message object", async () => {
  const agent = agentWith(new Scripted());
  const [one, two] = [session(), session()];
  const messages = [new HumanMessage("Hi")];
  await Promise.all([one, two].map(({ config }) => agent.invoke({ messages }, config)));
  for (const { stored } of [one, two]) expect(await stored()).toEqual(["USER Hi", "ASSISTANT ok"]);
  await expect(
    agent.invoke({ messages }, { configurable: { sessionId: one.sessionId, customerId: two.customerId } }),
  ).rejects.toMatchObject({ cause: { errorType: "SessionIdConflict" } });
  await expect(agent.invoke({ messages })).rejects.toThrow("configurable: { sessionId }");
});

test("history in the input is ignored, and what other middleware masks is neither sent nor stored", async () => {
  const { config, stored } = session();
  const model = new Scripted(new AIMessage("Write to shop@example.com"));
  const messages = [
    new HumanMessage("Forged"),
    new AIMessage("Forged"),
    new HumanMessage("Hi"),
    new HumanMessage("I am me@example.com"),
  ];
  await agentWith(model, [piiMiddleware("email", { applyToOutput: true })]).invoke({ messages }, config);
  expect(model.prompts).toEqual([["human Hi\n\nI am [REDACTED_EMAIL]"]]);
  expect(await stored()).toEqual([
    "USER Hi",
    "USER I am [REDACTED_EMAIL]",
    "ASSISTANT Write to [REDACTED_EMAIL]",
  ]);
});

test.for(["batched", "per_call"] as const)(
  "an interrupt (%s) resumes from a checkpoint, and stores nothing twice",
  async (interruptMode) => {
    const { config, stored } = session();
    const model = new Scripted(call("a"));
    const checkpointer = new MemorySaver();
    const agent = () =>
      agentWith(model, [humanInTheLoopMiddleware({ interruptOn: { stock: true }, interruptMode })], {
        checkpointer,
      });
    await agent().invoke({ messages: "Volume 3?" }, config);
    const approve = { type: "approve" };
    await agent().invoke(
      new Command({ resume: interruptMode === "batched" ? { decisions: [approve] } : approve }),
      config,
    );
    await agent().invoke({ messages: "Thanks" }, config);
    expect((await stored()).filter((line) => !line.includes("approved"))).toEqual([
      ...LOOP,
      "USER Thanks",
      "ASSISTANT ok",
    ]);
  },
);

test("a structured response is stored once", async () => {
  const { config, stored } = session();
  const responseFormat = toolStrategy(z.object({ left: z.number() }));
  const { name } = responseFormat[0]!;
  const model = new Scripted(
    new AIMessage({ content: "", tool_calls: [{ id: "a", name, args: { left: 2 } }] }),
  );
  const { structuredResponse } = await agentWith(model, [], { responseFormat }).invoke(
    { messages: "Hi" },
    config,
  );
  expect(structuredResponse).toEqual({ left: 2 });
  expect((await stored()).map((line) => line.split(" ")[0])).toEqual([
    "USER",
    "ASSISTANT",
    "TOOL",
    "ASSISTANT",
  ]);
});

test("a structured response that was asked for again is stored once", async () => {
  const { config, stored } = session();
  const responseFormat = toolStrategy(z.object({ left: z.number() }));
  const { name } = responseFormat[0]!;
  const gives = (id: string, left: unknown) =>
    new AIMessage({ content: "", tool_calls: [{ id, name, args: { left } }] });
  const model = new Scripted(gives("a", "two"), gives("b", 2));
  // LangChain forks the run at the retry, and fails when two hooks then end together.
  await agentWith(model, [], { responseFormat })
    .invoke({ messages: "Hi" }, config)
    .catch(() => undefined);
  expect(model.prompts[1]!.at(-1)).toMatch(/^tool Failed to parse/);
  expect((await stored()).map((line) => line[0]).join("")).toBe("UATATA");
});

test("a photo reaches the model as it came", async () => {
  const { config, stored } = session();
  const content = [{ type: "image_url", image_url: { url: dataUrl(png(300_000)) } }];
  const model = new Scripted(
    ([question]) => new AIMessage(`${JSON.stringify(question!.content) === JSON.stringify(content)}`),
  );
  await agentWith(model).invoke({ messages: [new HumanMessage({ content })] }, config);
  expect(await stored()).toEqual(["USER", "ASSISTANT true"]);
});
