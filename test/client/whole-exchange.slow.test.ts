import { describe, expect, test, vi } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { Pool } from "../../local/lambda/pool.js";
import { newSession, numberedTurns, useStack } from "../support/index.js";
import { begin, call, claim, labelOf, loop, promptOf, result, transcript } from "./answers.js";
import { converse, down, drained, newIds, rig, textsOf } from "./support.js";

const stack = useStack({ proxy: true });
const names = (count: number) => Array.from({ length: count }, (_, n) => `c${n}`);

test("an exchange whose answer cannot be read says that it is degraded", async () => {
  const { memory, another, api } = await rig(stack);
  const ids = { ...newIds(), maxTurns: 1 };
  await (await begin(memory, ids)).save([call("a"), result("a")]);
  api.fault = (forward, body) => (body.includes("query turns") ? undefined : forward());
  expect(await begin(another(), ids)).toMatchObject({ source: "api", degraded: true });
  api.fault = undefined;
  expect(await begin(another(), ids)).toMatchObject({ degraded: false, context: { turns: { length: 3 } } });
});

test("no result falls between the summary and the window", async () => {
  const { memory } = await rig(stack);
  const ids = { ...newIds(), window: "sliding" };
  await (await begin(memory, ids)).save([call(...names(9)), ...names(9).map(result), "answer"]);
  await stack.stack.idle();
  const prompt = promptOf(await begin(memory, ids, "follow-up"));
  expect(
    names(9)
      .slice(3)
      .filter((name) => !prompt.includes(`result ${name}`)),
  ).toEqual([]);
});

describe("needsAnswer", () => {
  const redact = async ({ sessionId }, exchange) => {
    await exchange.save("a1");
    await stack.privacy.redactTurn({ sessionId, turnId: exchange.context.turns.at(-1).id });
  };
  const replyAndLeave = async ({ sessionId }) => {
    const { handoffId } = await claim(stack, { sessionId });
    await stack.agent.reply({ sessionId, responseId: "person", content: "Hello" });
    await stack.agent.releaseHandoff({ sessionId, handoffId, outcome: "RETURN_TO_BOT" });
  };
  test.each([
    [true, "a tool has run", (_, exchange) => exchange.save([call("a"), result("a")])],
    [false, "its reply is redacted", redact],
    [false, "a person has replied", replyAndLeave],
    [
      false,
      "a later message has the floor",
      (ids) => begin(new MemoryClient({ outputs: stack.outputs, metrics: false }), ids, "q2"),
    ],
  ])(
    "is %s for a message that comes again when %s, whatever the window",
    async (needsAnswer, _, meanwhile) => {
      const { memory, another } = await rig(stack);
      const ids = newIds();
      const first = await begin(memory, ids);
      await meanwhile(ids, first);
      const again = [await begin(another(), ids), await begin(another(), { ...ids, maxTurns: 1 })];
      expect([first, ...again].map((exchange) => exchange.needsAnswer)).toEqual([
        true,
        needsAnswer,
        needsAnswer,
      ]);
    },
  );

  test("is true for a long message that a short one overtakes, since that one's exchange has not seen it", async () => {
    const { memory } = await rig(stack);
    const ids = newIds();
    await converse(memory, ids, 0);
    await stack.stack.idle();
    const { invoke } = Pool.prototype;
    vi.spyOn(Pool.prototype, "invoke").mockImplementationOnce(async function (this: Pool, ...args) {
      await begin(memory, ids, "short");
      return invoke.apply(this, args);
    });
    const text = "long ".repeat(1000);
    const long = await (await memory.open(ids)).begin({ messageId: "long", text });
    expect([long.needsAnswer, textsOf(long)]).toEqual([true, ["q0", "a0", "short", text]]);
  });

  test("is true for just the last of two messages that arrive together, which sees both", async () => {
    const { memory } = await rig(stack);
    const ids = newIds();
    await converse(memory, ids, 0);
    const load = stack.proxy.hold({ action: "Query" });
    const first = begin(memory, ids, "q1");
    await load.reached;
    const second = await begin(memory, ids, "q2");
    load.release();
    expect([(await first).needsAnswer, second.needsAnswer]).toEqual([false, true]);
    expect(textsOf(second)).toEqual(["q0", "a0", "q1", "q2"]);
  });
});

describe("when an agent claims mid-answer", () => {
  async function claimedDuring() {
    const ids = newIds();
    const exchange = await begin((await rig(stack)).memory, ids);
    await claim(stack, ids);
    return { ids, exchange };
  }

  test("save stores the calls and results, once, and throws", async () => {
    const { ids, exchange } = await claimedDuring();
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(exchange.save(loop("a"))).rejects.toMatchObject({ errorType: "HandedOff" });
    }
    expect(await transcript(stack, ids)).toEqual(["q1", "call a", "result a"]);
  });

  test("a call by itself is stored and throws, and its result can follow", async () => {
    const { ids, exchange } = await claimedDuring();
    await expect(exchange.save(call("a"))).rejects.toMatchObject({ errorType: "HandedOff" });
    await expect(exchange.save(result("a"))).rejects.toMatchObject({ errorType: "HandedOff" });
    expect(await transcript(stack, ids)).toEqual(["q1", "call a", "result a"]);
  });

  test.each([{ shown: true }, { partial: true }])("with %j the text is stored too", async (options) => {
    const { ids, exchange } = await claimedDuring();
    expect(await exchange.save(loop("a"), options)).toBe("stored");
    expect(await transcript(stack, ids)).toEqual(["q1", "call a", "result a", "reply a"]);
  });
});

test("a partial reply is in the prompt and is no previousReply, and the whole one follows it", async () => {
  const { memory, another } = await rig(stack);
  const ids = newIds();
  await (await begin(memory, ids)).save("Your ord", { partial: true });
  const again = await begin(another(), ids);
  expect([again.previousReply, promptOf(again)]).toEqual([undefined, expect.stringContaining("Your ord")]);
  await again.save("Your order is on its way.");
  expect((await begin(another(), ids)).previousReply).toBe("Your order is on its way.");
});

test("metadata goes on the last turn, masked", async () => {
  const { memory } = await rig(stack, { redact: (text) => text.replace("secret", "***") });
  const exchange = await begin(memory, newIds());
  await exchange.save([{ ...call("a"), metadata: { step: 1 } }, result("a"), "ok"], {
    metadata: { by: "secret" },
  });
  expect(exchange.context.turns.map(({ metadata }) => metadata)).toEqual([
    null,
    { step: 1 },
    null,
    { by: "***" },
  ]);
});

test.each(["short", "long ".repeat(1000)])(
  "a redelivery whose metadata has its keys in another order is a duplicate",
  async (text) => {
    const chat = await (await rig(stack)).memory.open(newIds());
    const send = (metadata: object) => chat.begin({ messageId: "m1", text, metadata });
    await (await send({ a: 1, b: { c: [1, 2], d: 2 } })).save("a1");
    expect((await send({ b: { d: 2, c: [1, 2] }, a: 1 })).previousReply).toBe("a1");
    await expect(send({ a: 1, b: { c: [2, 1], d: 2 } })).rejects.toMatchObject({
      errorType: "ResponseIdConflict",
    });
  },
);

describe("one save", () => {
  test("is one request, and subscribers get each turn", async () => {
    const { memory, api } = await rig(stack);
    const ids = newIds();
    const exchange = await begin(memory, ids);
    const { events } = await stack.orchestrator.onTurn({ sessionId: ids.sessionId });
    api.bodies.length = 0;
    await exchange.save(names(10).flatMap((name) => [call(name), result(name)]));
    expect(api.bodies).toHaveLength(1);
    await expect
      .poll(() => events.map(({ turn }) => labelOf(turn)))
      .toEqual((await transcript(stack, ids)).slice(1));
  });

  test.each([0, 1, 2])(
    "keeps its order if the write of turn %i fails, or its reply is lost",
    async (skip) => {
      for (const fault of [stack.proxy.failBefore, stack.proxy.failAfter]) {
        const ids = newIds();
        const exchange = await begin((await rig(stack)).memory, ids);
        const { hits } = fault({ action: "PutItem", sk: "TURN#", skip });
        await exchange.save(loop("a"));
        await drained(stack);
        expect([hits.length, await transcript(stack, ids)]).toEqual([
          1,
          ["q1", "call a", "result a", "reply a"],
        ]);
      }
    },
  );

  test("of plain text makes the four calls of any append, and stores nothing more", async () => {
    const ids = { sessionId: await newSession(stack.orchestrator, { turns: numberedTurns(2) }) };
    const exchange = await begin((await rig(stack)).memory, ids);
    await stack.stack.idle();
    const { calls } = await stack.proxy.record(() => exchange.save("a1"));
    expect(calls.map(({ action }) => action)).toEqual(["GetItem", "UpdateItem", "PutItem", "UpdateItem"]);
    expect(Object.keys(calls[2].request.Item).sort().join(" ")).toBe(
      "answer_id bytes content nonce pk reply_to response_id role sk tokens ttl v",
    );
  });
});

describe("an exchange that a guardrail stopped", () => {
  const STOPPED = {
    stopReason: "guardrail_intervened",
    output: { message: { role: "assistant", content: [{ text: "I can't help with that." }] } },
  };

  test.each(["direct", "queued"])("is seen by people, but by no later prompt or summary: %s", async (way) => {
    const { memory, another, api } = await rig(stack);
    const ids = { ...newIds(), window: "sliding" };
    await converse(memory, ids, 1);
    await begin(memory, ids, "forbidden words, order B-1208");
    const exchange = await begin(memory, ids, "more forbidden words");
    await exchange.save(names(4).flatMap((name) => [call(`forbidden${name}`), result(`forbidden${name}`)]));
    expect((await memory.summarizeSession({ sessionId: ids.sessionId })).text).toContain("forbidden");
    if (way === "queued") api.fault = down;
    await exchange.save(STOPPED);
    expect(JSON.stringify((await (await memory.open(ids)).load()).context.turns)).not.toMatch(
      way === "queued" ? /more forbidden|can't help/ : /forbidden|can't help/,
    );
    await drained(stack);
    api.fault = undefined;

    expect(promptOf(await begin(another(), { ...ids, maxTurns: 100 }, "q2"))).not.toMatch(
      /forbidden|can't help/,
    );
    expect((await memory.summarizeSession({ sessionId: ids.sessionId })).text).not.toContain("forbidden");
    expect((await transcript(stack, ids)).filter((text) => /forbidden|can't help/.test(text))).toHaveLength(
      11,
    );
    expect(await begin(another(), ids, "more forbidden words")).toMatchObject({
      needsAnswer: false,
      previousReply: "I can't help with that.",
    });
  });
});

describe("an exchange's context holds", () => {
  test("a message over maxTokens, at one request to look behind it for a running call, and in an outage too", async () => {
    const { memory, api } = await rig(stack);
    const ids = { ...newIds(), maxTokens: 10 };
    await converse(memory, ids, 1);
    const text = "word ".repeat(100);
    api.bodies.length = 0;
    const exchange = await (await memory.open(ids)).begin({ messageId: "long", text });
    expect([textsOf(exchange), exchange.context.omittedTurns, api.bodies.length]).toEqual([[text], 2, 2]);
    api.fault = down;
    expect(textsOf(await (await memory.open(ids)).begin({ messageId: "longer", text }))).toEqual([text]);
  });

  test.each([10, 100])("all of an answer with %i parallel calls, in another process", async (count) => {
    const { memory, another } = await rig(stack);
    const ids = newIds();
    await (await begin(memory, ids)).save([call(...names(count)), ...names(count).map(result)]);
    const resumed = await begin(another(), ids);
    expect([resumed.needsAnswer, resumed.context.turns.length]).toEqual([true, count + 2]);
    expect(resumed.toOpenAI().filter(({ role }) => role === "tool")).toHaveLength(count);
    await resumed.save("done");
    expect((await begin(another(), ids)).previousReply).toBe("done");
  });
});

test("at 10,000 turns only a new customer message is refused", async () => {
  const { memory } = await rig(stack);
  const ids = { sessionId: await newSession(stack.orchestrator) };
  await stack.table.set(ids.sessionId, "META", "turn_count", 9_999);
  await (await begin(memory, ids)).save(loop("a"));
  await expect(begin(memory, ids, "q2")).rejects.toThrow("10000 turns");
  await claim(stack, ids);
  await stack.agent.reply({ ...ids, responseId: "person", content: "Hello" });
  expect(await transcript(stack, ids)).toEqual(["q1", "call a", "result a", "reply a", "Hello"]);
});
