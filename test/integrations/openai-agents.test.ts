import {
  Agent,
  handoff,
  OpenAIResponsesModel,
  run,
  RunState,
  setTracingDisabled,
  tool,
  Usage,
} from "@openai/agents";
import { recallTool } from "manga-memory/client";
import { ExchangeSession, runAgent } from "manga-memory/openai-agents";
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
    answer: async (messageId: string, agent: Agent, options = {}) => {
      const chat = await clientOf(stack).open({ sessionId });
      let result;
      const { reply } = await chat.answer({ messageId, text: "Hi" }, async (exchange) => {
        result = await runAgent(exchange, agent, options);
      });
      return { reply, result };
    },
    stored: () => transcript(stack, sessionId),
  };
}

const stock = (needsApproval = false, execute = () => "2") =>
  tool({ name: "stock", description: "", parameters: z.object({}), needsApproval, execute });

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
    await answerWithAgent(
      await clientOf(stack).open({ sessionId }),
      { messageId: `m${n}`, text: "Again" },
      agent,
    );
  expect(await stored()).toEqual(
    Array(3)
      .fill(["USER Again", ...ANSWERED])
      .flat(),
  );
  expect(requests.flatMap(({ input }) => responsesFaults(input))).toEqual([]);
  const exchange = ["user", "function_call", "function_call_output", "assistant"];
  expect(requests[4].input.map(({ role, type }) => role ?? type)).toEqual([...exchange, ...exchange, "user"]);
});

async function approved(agent: Agent, saved: string) {
  const state = await RunState.fromString(agent, saved);
  for (const call of state.getInterruptions()) state.approve(call);
  return { input: state };
}

test("an approval that is resumed twice, at once or after a failure, runs its tool and stores its result once", async () => {
  const { answer, stored } = sessions();
  const execute = vi.fn(() => "2");
  const { agent, requests } = await agentWith(stock(true, execute));
  const saved = (await answer("m1", agent)).result.state.toString();
  const resume = async () => (await answer("m1", agent, await approved(agent, saved))).reply;

  const down = vi.spyOn(agent.model, "getResponse").mockRejectedValue(new Error("Overloaded"));
  await Promise.allSettled([resume(), resume()]);
  down.mockRestore();
  expect([await resume(), await resume()]).toEqual(["Two.", undefined]);
  expect(execute).toHaveBeenCalledOnce();
  expect((await stored()).filter((line) => line === "TOOL 2")).toHaveLength(1);
  expect(requests.flatMap(({ input }) => responsesFaults(input))).toEqual([]);
});

test("no message waits for an approval, and one that comes after it runs nothing", async () => {
  const { answer, begin } = sessions();
  const execute = vi.fn(() => "2");
  const { agent } = await agentWith(stock(true, execute));
  const saved = (await answer("m1", agent)).result.state.toString();
  await (await begin("m2", "Never mind")).save("All right.");
  await expect(runAgent(await begin("m1"), agent, await approved(agent, saved))).rejects.toMatchObject({
    errorType: "Overtaken",
  });
  expect(execute).not.toHaveBeenCalled();
});

test("a session that the runner is given stores one result of an approval that is resumed twice", async () => {
  const { begin, stored } = sessions();
  const { agent } = await agentWith(stock(true));
  const session = async () => ({ session: new ExchangeSession(await begin("m1")) });
  const saved = (await run(agent, [], await session())).state.toString();
  vi.spyOn(agent.model, "getResponse").mockRejectedValueOnce(new Error("Overloaded"));
  await expect(run(agent, (await approved(agent, saved)).input, await session())).rejects.toThrow(
    "Overloaded",
  );
  await run(agent, (await approved(agent, saved)).input, await session());
  expect(await stored()).toEqual(["USER Hi", ...ANSWERED]);
});

test.for([(agent) => agent, handoff])(
  "the calls of an agent that is handed off to are stored first: %#",
  async (to) => {
    const { answer, stored } = sessions();
    const { agent: clerk } = await agentWith(stock(false, async () => (await stored()).at(-1)));
    const { agent: front } = await agentWith({ ...stock(), name: "transfer_to_shop" });
    const input = [user("Go on")];
    // The mock calls its tool only after a customer's words.
    const callModelInputFilter = ({ modelData, agent }) =>
      agent.name === "shop" && modelData.input.at(-1).name !== "stock" ? { ...modelData, input } : modelData;
    vi.spyOn(front.model, "getResponse").mockResolvedValue({
      usage: new Usage(),
      output: [{ type: "function_call", callId: "h", name: "transfer_to_shop", arguments: "{}" }],
    });
    const desk = new Agent({ name: "desk", model: front.model, handoffs: [to(clerk)] });
    expect((await answer("m1", desk, { callModelInputFilter })).reply).toBe("Two.");
    expect((await stored()).slice(3)).toEqual([
      "ASSISTANT stock({})",
      "TOOL ASSISTANT stock({})",
      "ASSISTANT Two.",
    ]);
  },
);

test("an agent that serves as a tool can wait for an approval of its own", async () => {
  const { answer, stored } = sessions();
  const execute = vi.fn(() => "2");
  const { agent: inner } = await agentWith(stock(true, execute));
  const { agent } = await agentWith(
    inner.clone({ name: "clerk" }).asTool({ toolName: "clerk" }),
    '{"input":"Go"}',
  );
  const saved = (await answer("m1", agent)).result.state.toString();
  // Both models gave their calls the same id.
  expect(execute).not.toHaveBeenCalled();
  expect((await answer("m1", agent, await approved(agent, saved))).reply).toBe("Two.");
  expect(execute).toHaveBeenCalledOnce();
  expect((await stored()).slice(-2)).toEqual(["TOOL Two.", "ASSISTANT Two."]);
});

test("a call that reuses the id of a harmless one does not run without its approval", async () => {
  const execute = vi.fn(() => "Refunded");
  const parameters = z.object({ yen: z.number() });
  const needsApproval = async (_, { yen }) => yen > 100;
  const amounts = [1, 5000];
  const getResponse = async () => ({
    usage: new Usage(),
    output: [{ type: "function_call", callId: "c", name: "refund", arguments: `{"yen":${amounts.shift()}}` }],
  });
  const tools = [tool({ name: "refund", description: "", parameters, needsApproval, execute })];
  await Promise.allSettled([
    sessions().answer("m1", new Agent({ name: "shop", model: { getResponse }, tools })),
  ]);
  expect([amounts, execute.mock.calls.map(([input]) => input)]).toEqual([[], [{ yen: 1 }]]);
});

test("a run that ends on a tool has its result as the reply", async () => {
  const { agent } = await agentWith(stock());
  const { reply } = await sessions().answer("m1", agent.clone({ toolUseBehavior: "stop_on_first_tool" }));
  expect(reply).toBe("2");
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

  expect((await answerWithAgent(chat, { messageId: "m1", text: "Do my homework" }, guarded)).reply).toMatch(
    "Sorry",
  );
  expect((await answerWithAgent(chat, { messageId: "m2", text: "Hi" }, guarded)).reply).toBe("Two.");
  expect(JSON.stringify(requests)).not.toContain("homework");
});

test("a streamed run is kept", async () => {
  const { answer, stored } = sessions();
  const events: string[] = [];
  const onStream = async (stream) => {
    for await (const { name } of stream) if (name) events.push(name);
  };
  expect((await answer("m1", (await agentWith(stock())).agent, { onStream })).reply).toBe("Two.");
  expect(await stored()).toEqual(["USER Hi", ...ANSWERED]);
  expect(events).toEqual(expect.arrayContaining(["tool_called", "tool_output", "message_output_created"]));
});

test("the runner runs the recall tool", async () => {
  const { sessionId, begin, stored } = sessions();
  await (await begin("m1", "My order is A-7731.")).save("Noted.");
  const recall = recallTool(await clientOf(stack).open({ sessionId }));
  const { agent } = await agentWith(tool(recall.agents), '{"query":"order"}');
  await runAgent(await begin("m2", "Which?"), agent);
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
