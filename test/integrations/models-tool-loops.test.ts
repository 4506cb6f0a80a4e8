import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { answerWithAnthropic } from "../../examples/anthropic.js";
import { answerWithResponses } from "../../examples/responses.js";
import { anthropicFaults, responsesFaults } from "../prompt/rules.js";
import { newSession, useStack } from "../support/index.js";
import { clientOf, signatureOf, startModel, transcript } from "./support.js";

const stack = useStack();
const QUERY = { query: "order" };

const earlierSession = () =>
  newSession(stack.orchestrator, {
    turns: Array.from({ length: 2 }, (_, n) => ({
      role: n % 2 ? "ASSISTANT" : "USER",
      content: n ? `Turn ${n}` : "My order is A-7731.",
    })),
  });

/** With a client of its own, which shares no memory with the last. */
async function deliver(sessionId: string, messageId = "m") {
  const chat = await clientOf(stack).open({ sessionId });
  return [chat, { messageId, text: "Where is it?" }] as const;
}

/** Fails the second call to the model, as a crash after the first step would. */
function crashing(options) {
  let calls = 0;
  return {
    ...options,
    fetch: (url, init) => (++calls > 1 ? Promise.reject(new Error("Crash")) : fetch(url, init)),
  };
}

const unmarked = (value) =>
  JSON.parse(JSON.stringify(value, (key, field) => (key === "cache_control" ? undefined : field)));

test("Anthropic: a thinking tool loop is resumed by another client, through a pause", async () => {
  const sessionId = await earlierSession();
  const steps = [
    [
      "tool_use",
      { type: "tool_use", id: "toolu_1", name: "recall", input: QUERY, caller: { type: "direct" } },
    ],
    ["pause_turn", { type: "server_tool_use", id: "s", name: "web_search", input: QUERY }],
    [
      "end_turn",
      { type: "web_search_tool_result", tool_use_id: "s", content: [] },
      { type: "text", text: "On its way." },
    ],
    ["end_turn", { type: "text", text: "Still." }],
  ];
  const given: object[][] = [];
  const { requests, options } = await startModel(({ messages }) => {
    const [stop_reason, ...blocks] = steps.shift()!;
    given.push([
      { type: "thinking", thinking: "THOUGHT", signature: signatureOf(unmarked(messages)) },
      ...blocks,
    ]);
    return { type: "message", id: "msg", role: "assistant", content: given.at(-1), stop_reason, usage: {} };
  });
  for (let run = 0; run < 2; run++) {
    const answering = answerWithAnthropic(
      ...(await deliver(sessionId)),
      new Anthropic(crashing(options)),
      "m",
    );
    await expect(answering).rejects.toThrow(/Connection/);
  }
  const { reply } = await answerWithAnthropic(...(await deliver(sessionId)), new Anthropic(options), "m");

  const [first, second, third] = requests.map(({ messages }) => unmarked(messages));
  const result = { type: "tool_result", tool_use_id: "toolu_1", content: expect.stringContaining("A-7731") };
  expect(second).toEqual([
    ...first,
    { role: "assistant", content: given[0] },
    { role: "user", content: [result] },
  ]);
  expect(third).toEqual([...second, { role: "assistant", content: given[1] }]);
  expect(reply).toBe("On its way.");

  await answerWithAnthropic(...(await deliver(sessionId, "next")), new Anthropic(options), "m");
  expect(anthropicFaults(requests[3])).toEqual([]);
  expect(JSON.stringify(requests[3])).not.toContain("THOUGHT");
});

test("Responses: encrypted reasoning goes back from another client, and not in the next exchange", async () => {
  const sessionId = await earlierSession();
  const thought = (n: number) => ({
    type: "reasoning",
    id: `rs_${n}`,
    summary: [],
    encrypted_content: "SEALED",
  });
  const asking = [
    thought(1),
    { type: "function_call", id: "fc_1", call_id: "c", name: "recall", arguments: JSON.stringify(QUERY) },
  ];
  const { requests, options } = await startModel(() => {
    const n = requests.length;
    const said = {
      type: "message",
      id: `msg_${n}`,
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text: "On its way." }],
    };
    return { object: "response", status: "completed", output: n === 1 ? asking : [thought(n), said] };
  });
  await expect(
    answerWithResponses(...(await deliver(sessionId)), new OpenAI(crashing(options)), "m"),
  ).rejects.toThrow(/Connection/);
  await answerWithResponses(...(await deliver(sessionId)), new OpenAI(options), "m");
  const result = { type: "function_call_output", call_id: "c", output: expect.stringContaining("A-7731") };
  expect(requests[1].input).toEqual([...requests[0].input, ...asking, result]);
  expect((await transcript(stack, sessionId)).at(-1)).toBe("ASSISTANT On its way.");

  await answerWithResponses(...(await deliver(sessionId, "next")), new OpenAI(options), "m");
  expect(requests.flatMap(({ input }) => responsesFaults(input))).toEqual([]);
  expect(JSON.stringify(requests[2].input)).not.toContain("SEALED");
});
