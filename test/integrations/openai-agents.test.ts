import { Agent, OpenAIResponsesModel, run, RunState, setTracingDisabled, tool } from "@openai/agents";
import { recallTool } from "manga-memory/client";
import { ExchangeSession } from "manga-memory/openai-agents";
import OpenAI from "openai";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { answerWithAgent } from "../../examples/openai-agents.js";
import { responsesFaults } from "../prompt/rules.js";
import { uniqueId, useStack } from "../support/index.js";
import { clientOf, startModel, transcript } from "./support.js";

setTracingDisabled(true);
const stack = useStack();

const user = (content: string) => ({ type: "message", role: "user", content });
const says = (text: string, id?: string) => ({
  type: "message",
  id,
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text }],
});
const ANSWERED = ["ASSISTANT stock({})", "TOOL 2", "ASSISTANT Two."];

function sessions() {
  const sessionId = uniqueId();
  return {
    sessionId,
    begin: async (messageId: string, text = "Hi") =>
      (await clientOf(stack).open({ sessionId })).begin({ messageId, text }),
    stored: () => transcript(stack, sessionId),
  };
}

const stock = (needsApproval = false) =>
  tool({ name: "stock", description: "", parameters: z.object({}), needsApproval, execute: () => "2" });

/** It thinks, calls its tool for each message, and then answers. */
async function agentWith(only, input = "{}") {
  const { requests, options } = await startModel((body) => {
    const n = requests.length;
    const asking = {
      type: "function_call",
      id: `fc_${n}`,
      call_id: `c${n}`,
      name: only.name,
      arguments: input,
      status: "completed",
    };
    const next = body.input.at(-1).role === "user" ? asking : says("Two.", `msg_${n}`);
    return {
      id: `resp_${n}`,
      output: [{ type: "reasoning", id: `rs_${n}`, summary: [], encrypted_content: "SEALED" }, next],
    };
  });
  return {
    requests,
    agent: new Agent({
      name: "shop",
      model: new OpenAIResponsesModel(new OpenAI(options), "m"),
      tools: [only],
    }),
  };
}

test("the runner keeps a conversation with tools over several runs", async () => {
  const { sessionId, stored } = sessions();
  const { agent, requests } = await agentWith(stock());
  for (let n = 0; n < 3; n++)
    expect(
      await answerWithAgent(agent, await clientOf(stack).open({ sessionId }), {
        messageId: `m${n}`,
        text: "Again",
      }),
    ).toBe("Two.");
  expect(await stored()).toEqual(
    Array(3)
      .fill(["USER Again", ...ANSWERED])
      .flat(),
  );
  expect(requests.flatMap(({ input }) => responsesFaults(input))).toEqual([]);
  const exchange = ["user", "function_call", "function_call_output", "assistant"];
  expect(requests[4].input.map(({ role, type }) => role ?? type)).toEqual([...exchange, ...exchange, "user"]);
});

test("a message outlives a failed run, and is answered once however often it comes", async () => {
  const { sessionId, stored } = sessions();
  const message = { messageId: "m1", text: "Hi" };
  const broken = new Agent({ name: "shop", model: { getResponse: () => Promise.reject(new Error("Down")) } });
  await expect(answerWithAgent(broken, await clientOf(stack).open({ sessionId }), message)).rejects.toThrow(
    "Down",
  );
  expect(await stored()).toEqual(["USER Hi"]);

  const { agent, requests } = await agentWith(stock());
  for (let n = 0; n < 2; n++)
    expect(await answerWithAgent(agent, await clientOf(stack).open({ sessionId }), message)).toBe("Two.");
  expect(await stored()).toEqual(["USER Hi", ...ANSWERED]);
  expect(requests.map(({ input }) => input.length)).toEqual([1, 4]);
});

test("after begin, the model is not asked while a person has the conversation", async () => {
  const { sessionId, stored } = sessions();
  await stack.orchestrator.startSession({ sessionId });
  await stack.orchestrator.requestHandoff({ sessionId, reason: "Asked" });
  await stack.agent.claimHandoff({ sessionId });
  const { agent, requests } = await agentWith(stock());
  const reply = await answerWithAgent(agent, await clientOf(stack).open({ sessionId }), {
    messageId: "m1",
    text: "Hi",
  });
  expect([reply, requests, await stored()]).toEqual([undefined, [], ["USER Hi"]]);
});

test("a run that waits for an approval ends as its message's answer, though the customer wrote again", async () => {
  const { begin } = sessions();
  const { agent, requests } = await agentWith(stock(true));
  const waiting = await run(agent, [], { session: new ExchangeSession(await begin("m1")) });
  await (await begin("m2", "Hello?")).save("One moment.");
  const state = await RunState.fromString(agent, waiting.state.toString());
  state.approve(state.getInterruptions()[0]);
  await run(agent, state, { session: new ExchangeSession(await begin("m1")) });

  expect((await begin("m1")).previousReply).toBe("Two.");
  const said = (await begin("m3", "Bye")).toOpenAI().map(({ content }) => content ?? "call");
  expect(said).toEqual(["Hi", "call", "2", "Two.", "Hello?", "One moment.", "Bye"]);
  expect(requests.flatMap(({ input }) => responsesFaults(input))).toEqual([]);
});

test("an approved tool's result outlives a failed model call, and a new run goes on from it", async () => {
  const { begin, stored } = sessions();
  const { agent } = await agentWith(stock(true));
  const session = async () => new ExchangeSession(await begin("m1"));
  const { state } = await run(agent, [], { session: await session() });
  state.approve(state.getInterruptions()[0]);
  vi.spyOn(agent.model, "getResponse").mockRejectedValueOnce(new Error("Overloaded"));
  await expect(run(agent, state, { session: await session() })).rejects.toThrow("Overloaded");

  expect((await run(agent, [], { session: await session() })).finalOutput).toBe("Two.");
  expect(await stored()).toEqual(["USER Hi", ...ANSWERED]);
});

test("an exchange's session sends other input without storing it, and stores a retry once", async () => {
  const { sessionId, begin, stored } = sessions();
  const { agent, requests } = await agentWith(stock());
  const session = new ExchangeSession(await begin("m1"));
  const addItems = vi.spyOn(session, "addItems");
  await run(agent, [{ role: "system", content: "Monday" }, user("Context")], { session });
  await session.addItems(...addItems.mock.lastCall!);

  expect(JSON.stringify(requests[0].input)).toMatch(/Hi.*Monday.*Context/);
  expect(await stored()).toEqual(["USER Hi", ...ANSWERED]);
  expect(await session.getSessionId()).toBe(sessionId);
  await expect(session.popItem()).rejects.toThrow("chat.rewind");
  await expect(session.clearSession()).rejects.toThrow("memory.clearSession");
});

test("a message that trips an input guardrail stays out of later prompts", async () => {
  const chat = await clientOf(stack).open();
  const { agent, requests } = await agentWith(stock());
  const execute = async ({ input }) => ({ tripwireTriggered: JSON.stringify(input).includes("homework") });
  const guarded = agent.clone({ inputGuardrails: [{ name: "topic", runInParallel: false, execute }] });

  expect(await answerWithAgent(guarded, chat, { messageId: "m1", text: "Do my homework" })).toMatch("Sorry");
  expect(await answerWithAgent(guarded, chat, { messageId: "m2", text: "Hi" })).toBe("Two.");
  expect(JSON.stringify(requests)).not.toContain("homework");
});

test("a streamed run is kept", async () => {
  const { begin, stored } = sessions();
  const { agent } = await agentWith(stock());
  await (
    await run(agent, [], { session: new ExchangeSession(await begin("m1")), stream: true })
  ).completed;
  expect(await stored()).toEqual(["USER Hi", ...ANSWERED]);
});

test("the runner runs the recall tool", async () => {
  const { sessionId, begin, stored } = sessions();
  await (await begin("m1", "My order is A-7731.")).save("Noted.");
  const recall = recallTool(await clientOf(stack).open({ sessionId }));
  const { agent } = await agentWith(tool(recall.agents), '{"query":"order"}');
  await run(agent, [], { session: new ExchangeSession(await begin("m2", "Which?")) });
  expect((await stored()).at(-2)).toContain("A-7731");
});

test("a model's compaction removes nothing", async () => {
  const { begin, stored } = sessions();
  const { options } = await startModel(() => ({
    id: "r",
    output: [{ type: "compaction", id: "cmp", encrypted_content: "x" }, says("Two.", "m")],
  }));
  await (await begin("m1")).save("Hello");
  await run(new Agent({ name: "shop", model: new OpenAIResponsesModel(new OpenAI(options), "m") }), [], {
    session: new ExchangeSession(await begin("m2", "More")),
  });
  const turns = await stored();
  expect([turns[0], turns.at(-1)]).toEqual(["USER Hi", "ASSISTANT Two."]);
});
