// Two answers to one message never mix.

import fc from "fast-check";
import { expect, test } from "vitest";
import { mentions } from "../privacy/support.js";
import { useStack } from "../support/index.js";
import { begin, call, labelOf, loop, promptOf, result, saveInOutage, transcript } from "./answers.js";
import { deadLetters, down, drained, newIds, rig } from "./support.js";

const stack = useStack({ proxy: true });
const CONFLICT = { errorType: "ResponseIdConflict" };
const shown = async (memory, ids) =>
  (await begin(memory, { ...ids, maxTurns: 100 }, "next")).context.turns.map(labelOf);

test.each([
  ["a lone reply", ["reply b"], ["reply b"]],
  ["a shorter loop", loop("b"), ["call b", "result b", "reply b"]],
])(
  "an answer that loses to %s keeps its calls for people, and none in a prompt",
  async (_, winner, labels) => {
    const { memory, another } = await rig(stack);
    const ids = { ...newIds(), window: "sliding" };
    const [a, b] = [await begin(memory, ids), await begin(another(), ids)];
    await b.save(winner);
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(a.save([call("a1"), result("a1"), ...loop("a2")])).rejects.toMatchObject(CONFLICT);
    }
    const lost = ["call a1", "result a1", "call a2", "result a2"].map((label) => `superseded ${label}`);
    expect(await transcript(stack, ids)).toEqual(["q1", ...labels, ...lost]);
    expect(await shown(memory, ids)).toEqual(["q1", ...labels, "next"]);
    expect((await memory.summarizeSession({ sessionId: ids.sessionId })).text).not.toContain("a1");
  },
);

test("a losing answer whose calls can be neither stored nor queued is told to save again", async () => {
  const { memory, another, api, sqs } = await rig(stack);
  const ids = newIds();
  const [a, b] = [await begin(memory, ids), await begin(another(), ids)];
  await b.save("reply b");
  api.fault = (forward, body) => (body.includes("superseded:") ? undefined : forward());
  sqs.fault = down;
  await expect(a.save(loop("a"))).rejects.toMatchObject({ errorType: "Unavailable" });
  api.fault = undefined;
  await expect(a.save(loop("a"))).rejects.toMatchObject(CONFLICT);
  expect(await transcript(stack, ids)).toEqual(["q1", "reply b", "superseded call a", "superseded result a"]);
});

async function withQueuedAnswer(answer: unknown[]) {
  const parts = await rig(stack);
  const ids = newIds();
  const exchange = await begin(parts.memory, ids);
  const deliver = await saveInOutage(parts, exchange, ...answer);
  return { ...parts, ids, replayed: () => deliver().then(() => drained(stack)) };
}

test("a queued answer loses whole to one that another process stores first", async () => {
  const { another, ids, replayed, memory } = await withQueuedAnswer(loop("a"));
  await (await begin(another(), ids)).save("reply b");
  expect(promptOf(await begin(memory, ids))).not.toContain("reply a");
  await replayed();
  expect((await transcript(stack, ids)).sort()).toEqual([
    "q1",
    "reply b",
    "superseded call a",
    "superseded reply a",
    "superseded result a",
  ]);
  expect(deadLetters(stack)).toEqual([]);
});

test("a client knows of the reply that it has queued, and takes no second one", async () => {
  const { memory, ids, replayed } = await withQueuedAnswer(loop("a"));
  const again = await begin(memory, ids);
  expect(again).toMatchObject({ needsAnswer: false, previousReply: "reply a", degraded: false });
  await expect(again.save("reply b")).rejects.toMatchObject(CONFLICT);
  await replayed();
  expect(await transcript(stack, ids)).toEqual(["q1", "call a", "result a", "reply a"]);
});

test("an answer that is refused in an outage keeps its calls, and not the reply that nobody saw", async () => {
  const { memory, api } = await rig(stack);
  const ids = newIds();
  await (await begin(memory, ids, "q0")).save("reply 0");
  api.fault = down;
  const [a, b] = [await begin(memory, ids), await begin(memory, ids)];
  await b.save("reply b");
  await expect(a.save(loop("a"))).rejects.toMatchObject(CONFLICT);
  await drained(stack);
  expect((await transcript(stack, ids)).filter((label) => label.startsWith("superseded"))).toEqual([
    "superseded call a",
    "superseded result a",
  ]);
});

test("an answer whose first turn is stored is not refused for one that is only queued", async () => {
  const parts = await rig(stack);
  const { memory } = parts;
  const ids = newIds();
  const [a, b] = [await begin(memory, ids), await begin(memory, ids)];
  const deliver = await saveInOutage(parts, b, loop("b"));
  const lastTurn = stack.proxy.throttle({ action: "PutItem", where: mentions("reply a") });
  expect(await a.save(loop("a"))).toBe("queued");
  lastTurn.remove();
  await deliver();
  await drained(stack);
  expect(await shown(memory, ids)).toEqual(["q1", "call a", "result a", "reply a", "next"]);
});

test("a client carries on from the steps that it has queued", async () => {
  const { memory, ids, replayed } = await withQueuedAnswer([call("a"), result("a")]);
  const again = await begin(memory, ids);
  expect([again.needsAnswer, promptOf(again)]).toEqual([true, expect.stringContaining("result a")]);
  await again.save("reply a");
  await replayed();
  expect(await transcript(stack, ids)).toEqual(["q1", "call a", "result a", "reply a"]);
});

test("an answer too large to repeat in each queued message still arrives whole and in order", async () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const results = names.map((name) => ({ ...result(name), content: name + "漫".repeat(60_000) }));
  const { ids, replayed, sqs } = await withQueuedAnswer([call(...names), results, "done"]);
  expect(Math.max(...sqs.bodies.map((body) => Buffer.byteLength(JSON.parse(body).MessageBody)))).toBeLessThan(
    2 ** 20,
  );
  await replayed();
  expect((await transcript(stack, ids)).map((label) => label[0]).join("")).toBe("qcabcdefd");
});

test("whichever way two resumed answers race, the prompt has the steps of one", async () => {
  const { memory, another } = await rig(stack);
  const steps = fc.record({ loops: fc.integer({ min: 0, max: 2 }), isOneSave: fc.boolean() });
  const property = fc.asyncProperty(fc.boolean(), steps, steps, async (isResumed, ...plans) => {
    const ids = newIds();
    const first = await begin(memory, ids);
    if (isResumed) await first.save([call("shared"), result("shared")]);
    const exchanges = [first, await begin(another(), ids)];
    const answers = plans.map(({ loops }, side) => [
      ...Array.from({ length: loops }, (_, n) => [call(`${side}.${n}`), result(`${side}.${n}`)]).flat(),
      { role: "ASSISTANT", content: `reply ${side}` },
    ]);
    const outcomes = await Promise.allSettled(
      exchanges.map(async (exchange, side) => {
        for (const part of plans[side].isOneSave ? [answers[side]] : answers[side]) await exchange.save(part);
      }),
    );
    const winners = answers.filter((_, side) => outcomes[side].status === "fulfilled");
    expect([(await shown(memory, ids)).slice(isResumed ? 3 : 1, -1)]).toEqual(
      winners.map((turns) => turns.map(labelOf)),
    );
  });
  await fc.assert(property, { seed: 12, numRuns: 12 });
});
