import { describe, expect, test } from "vitest";
import { cli, fileOf } from "../cli/support.js";
import { completed, mentions, QUICK_SETTLE, tracesOf } from "../privacy/support.js";
import { allTurns, uniqueId, useStack } from "../support/index.js";
import { begin, holdQueue, loop, promptOf, transcript } from "./answers.js";
import { converse, deadLetters, down, drained, newIds, rig, textsOf } from "./support.js";

const stack = useStack({ proxy: true, environment: QUICK_SETTLE });
const INVALID = { errorType: "InvalidInput" };
const countOf = async ({ sessionId }) => (await stack.orchestrator.session({ sessionId })).turnCount;

async function afterExchanges(count: number) {
  const parts = await rig(stack);
  const ids = newIds();
  for (let n = 1; n <= count; n++) await converse(parts.memory, ids, n);
  return { ...parts, ids, chat: await parts.memory.open(ids) };
}

test("a rewind leaves nothing of a message and what follows: not in the table, count, summaries or cache", async () => {
  const { memory, api, ids, chat } = await afterExchanges(1);
  const marker = uniqueId("A-7731");
  await (await chat.begin({ messageId: "m2", text: `My order is ${marker}` })).save(loop(marker));
  await chat.annotate("m2", { marker });
  for (const n of [3, 4, 5]) await converse(memory, ids, n);
  await memory.summarizeSession({ sessionId: ids.sessionId });
  const { events } = await stack.supervisor.onTurn({ sessionId: ids.sessionId });

  await chat.rewind("m2");
  expect([await transcript(stack, ids), await countOf(ids)]).toEqual([["q1", "a1"], 2]);
  expect(await tracesOf(stack, marker)).toEqual([]);
  await expect.poll(() => events).toMatchObject([{ turn: null, turnCount: 2 }]);
  api.fault = down;
  expect(textsOf(await chat.load())).toEqual([]);
});

test("its message can be edited or answered afresh, again and again, and later ones stay refused", async () => {
  const { memory, ids, chat } = await afterExchanges(3);
  for (let n = 0; n < 10; n++) {
    await chat.rewind("m2");
    const exchange = await chat.begin({ messageId: "m2", text: n % 2 ? `edit ${n}` : "q2" });
    expect(exchange.needsAnswer).toBe(true);
    await exchange.save(`answer ${n}`);
  }
  await expect(converse(memory, ids, 3)).rejects.toMatchObject(INVALID);
  expect([await transcript(stack, ids), await countOf(ids)]).toEqual([["q1", "a1", "edit 9", "answer 9"], 4]);
});

test("a repeat removes nothing more, and nor does an id that may only be queued", async () => {
  const { memory, ids, chat } = await afterExchanges(2);
  const { sessionId } = ids;
  const fromTurnId = (await memory.turn({ sessionId, responseId: "m2" })).id;
  await chat.rewind("m2");
  await chat.rewind("m2");
  await converse(memory, ids, 2);
  await memory.rewindSession({ sessionId, fromTurnId });
  await chat.rewind("m9");
  expect(await transcript(stack, ids)).toEqual(["q1", "a1", "q2", "a2"]);
});

test("a repeat finishes a rewind that was cut short, and the edit is taken", async () => {
  const { memory, ids, chat } = await afterExchanges(2);
  const freeing = stack.proxy.throttle({
    action: "UpdateItem",
    sk: "DEDUP#",
    where: mentions(ids.sessionId),
  });
  await chat.rewind("m2");
  freeing.remove();
  await chat.rewind("m2");
  await (await begin(memory, ids, "m2")).save("fresh");
  expect(await transcript(stack, ids)).toEqual(["q1", "a1", "m2", "fresh"]);
});

test("a rewind from a message that was queued before its session began removes what followed, at once", async () => {
  const { memory, api, sqs } = await rig(stack);
  const ids = newIds();
  const deliver = holdQueue(sqs);
  api.fault = down;
  await converse(memory, ids, 1);
  api.fault = undefined;
  await converse(memory, ids, 2);
  await (await memory.open(ids)).rewind("m1");
  expect(await transcript(stack, ids)).toEqual([]);
  await deliver();
  await drained(stack);
  expect([await transcript(stack, ids), deadLetters(stack)]).toEqual([[], []]);
});

test("a reply's id is refused in place of its message's, and nothing is removed", async () => {
  const { ids, chat } = await afterExchanges(1);
  await expect(chat.rewind("m1:reply:1")).rejects.toThrow("Give the id of the message that it answers");
  expect(await transcript(stack, ids)).toEqual(["q1", "a1"]);
});

test("a retry of a turn that stays is not counted again", async () => {
  const { ids, chat } = await afterExchanges(10);
  await chat.rewind("m2");
  await chat.begin({ messageId: "m1", text: "q1" });
  expect(await countOf(ids)).toBe(2);
});

test("it is refused whole while a handoff is open, over a person's reply, and for another customer", async () => {
  const { memory, ids, chat } = await afterExchanges(1);
  const { sessionId } = ids;
  await expect((await memory.open({ sessionId })).rewind("m1")).rejects.toMatchObject({
    errorType: "SessionIdConflict",
  });
  const { handoffId } = await chat.requestHandoff({ reason: "Asked" });
  await expect(chat.rewind("m1")).rejects.toMatchObject({ errorType: "HandoffConflict" });
  await stack.agent.claimHandoff({ sessionId });
  await stack.agent.reply({ sessionId, responseId: "person", content: "Hello" });
  await stack.agent.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });
  await expect(chat.rewind("m1")).rejects.toThrow("a person's reply");
  expect(await transcript(stack, ids)).toEqual(["q1", "a1", "Hello"]);
});

test("if its deleting is interrupted, nothing is read meanwhile, the id is free, and the sweep finishes", async () => {
  const { memory, ids, chat } = await afterExchanges(1);
  const { sessionId } = ids;
  const marker = uniqueId("marker");
  await (await chat.begin({ messageId: "m2", text: marker })).save(marker);
  await begin(memory, ids, "m3");
  const fault = stack.proxy.failBefore({
    action: "UpdateItem",
    sk: "DEDUP#",
    where: mentions(":turn"),
    times: Infinity,
  });
  await chat.rewind("m2");
  expect(await tracesOf(stack, marker)).toHaveLength(2);
  const read = [
    await allTurns(stack.orchestrator, sessionId),
    await chat.load(),
    await stack.privacy.exportSession({ sessionId }),
  ];
  expect(JSON.stringify(read)).not.toContain(marker);
  await expect(begin(memory, ids, "m3")).rejects.toMatchObject(INVALID);
  fault.remove();

  await converse(memory, ids, 2);
  await drained(stack);
  await memory.rewindSession({
    sessionId,
    fromTurnId: (await memory.session({ sessionId })).lastRewind.fromTurnId,
  });
  expect([await transcript(stack, ids), await tracesOf(stack, marker)]).toEqual([
    ["q1", "a1", "q2", "a2"],
    [],
  ]);
});

describe("a removed turn never returns", () => {
  test("from an exchange that is still open", async () => {
    const { memory, ids, chat } = await afterExchanges(1);
    const stale = await begin(memory, ids, "q2");
    await chat.rewind("q2");
    const fresh = await begin(memory, ids, "q2");
    await expect(stale.save("stale")).rejects.toMatchObject(INVALID);
    await fresh.save("fresh");
    expect(await transcript(stack, ids)).toEqual(["q1", "a1", "q2", "fresh"]);
  });

  test.each([
    ["UpdateItem", "DEDUP#"],
    ["PutItem", "TURN#"],
    ["UpdateItem", "META"],
  ])("if it was in flight before its %s of %s", async (action, sk) => {
    const { memory, ids, chat } = await afterExchanges(1);
    const marker = uniqueId("stale");
    const stale = await begin(memory, ids, "q2");
    const held = stack.proxy.hold({ action, sk, where: mentions(ids.sessionId) });
    const saving = stale.save(marker).catch((error) => error);
    await held.reached;
    await chat.rewind("q2");
    held.release();
    expect(await saving).toMatchObject(INVALID);
    expect(await transcript(stack, ids)).toEqual(["q1", "a1"]);

    await (await begin(memory, ids, "q2")).save("fresh");
    expect([await transcript(stack, ids), await countOf(ids)]).toEqual([["q1", "a1", "q2", "fresh"], 4]);
    await expect.poll(() => tracesOf(stack, marker)).toEqual([]);
  });

  test.each(["m2", "m3"])("from the queue, when the rewind is to %s", async (messageId) => {
    const { memory, api, sqs, ids, chat } = await afterExchanges(2);
    const deliver = holdQueue(sqs);
    api.fault = down;
    await converse(memory, ids, 3);
    await converse(memory, ids, 4);
    api.fault = undefined;
    await chat.rewind(messageId);
    await (await chat.begin({ messageId, text: "edited" })).save("fresh");
    await deliver();
    await drained(stack);
    const kept = messageId === "m2" ? ["q1", "a1"] : ["q1", "a1", "q2", "a2"];
    expect([await transcript(stack, ids), deadLetters(stack)]).toEqual([[...kept, "edited", "fresh"], []]);
  });
});

describe("annotate", () => {
  test("puts a value on a turn, which subscribers hear of, no prompt holds, and a retry leaves alone", async () => {
    const { memory, ids, chat } = await afterExchanges(1);
    const { events } = await stack.supervisor.onTurn({ sessionId: ids.sessionId });
    expect((await chat.annotate("m1:reply:1", { thumbs: "down" })).annotations).toEqual({ thumbs: "down" });
    await expect
      .poll(() => events)
      .toMatchObject([{ turn: { content: "a1", annotations: '{"thumbs":"down"}' } }]);
    await memory.appendTurn({ ...ids, responseId: "m1:reply:1", role: "ASSISTANT", content: "a1" });
    const next = await begin(memory, ids, "q2");
    expect([next.context.turns[1].annotations, promptOf(next).includes("thumbs")]).toEqual([
      { thumbs: "down" },
      false,
    ]);
    expect((await chat.annotate("m1:reply:1", null)).annotations).toBeNull();
  });

  test.each([
    ["m9", {}, "must name a stored turn"],
    ["m1", { x: "x".repeat(2041) }, "annotations may hold 2048 characters, not 2049"],
  ])("refuses bad input for %s", async (responseId, value, cause) => {
    await expect((await afterExchanges(1)).chat.annotate(responseId, value)).rejects.toThrow(cause);
  });
});

test.each(["short", "long ".repeat(1000)])("reasoning and annotations are message text", async (text) => {
  const { memory } = await rig(stack, { redact: (value) => value.replace("4111", "****") });
  const [ids, thought, remark] = [newIds(), uniqueId("thought"), uniqueId("remark")];
  const { sessionId } = ids;
  const chat = await memory.open(ids);
  const exchange = await chat.begin({ messageId: "m1", text: "q1" });
  const reasoningContent = { reasoningText: { text: thought, signature: "signed" } };
  await exchange.save({ role: "assistant", content: [{ reasoningContent }, { text }] });
  const reply = await chat.annotate("m1:reply:1", { remark: `${remark} 4111` });
  expect(reply.annotations).toEqual({ remark: `${remark} ****` });

  const copy = uniqueId("copy");
  const { stdout } = await cli(stack, ["export", "--session", sessionId]);
  await cli(stack, ["import", await fileOf(stdout.replaceAll(sessionId, copy))]);
  const { id, ...imported } = await memory.turn({ sessionId: copy, responseId: "m1:reply:1" });
  expect({ ...imported, id: reply.id }).toEqual(reply);
  await completed(stack.privacy, await memory.eraseSession({ sessionId: copy }));
  const original = [expect.stringContaining(sessionId)];
  expect([await tracesOf(stack, thought), await tracesOf(stack, remark)]).toEqual([original, original]);

  await memory.redactTurn({ sessionId, turnId: exchange.context.turns[0].id });
  expect([await tracesOf(stack, thought), await transcript(stack, ids)]).toEqual([
    [],
    [expect.anything(), text],
  ]);
  const { id: _, redacted, annotations, ...retry } = reply;
  expect((await memory.appendTurn({ ...retry, sessionId })).duplicate).toBe(true);

  await memory.redactTurn({ sessionId, turnId: reply.id });
  await expect(chat.annotate("m1:reply:1", { remark })).rejects.toMatchObject(INVALID);
  expect(
    [
      await tracesOf(stack, thought),
      await tracesOf(stack, remark),
      stack.logs.filter(({ line }) => line.includes(thought)),
    ].flat(),
  ).toEqual([]);
});

test("a session can be rewound again once its handoff has closed", async () => {
  const { memory, chat } = await afterExchanges(0);
  const { handoffId } = await chat.requestHandoff({ reason: "Asked" });
  await memory.releaseHandoff({ sessionId: chat.sessionId, handoffId, outcome: "ABANDONED" });
  await chat.begin({ messageId: "m1", text: "Never mind." });

  await chat.rewind("m1");
  expect((await chat.load()).context.turns).toEqual([]);
});
