import { expect, test } from "vitest";
import { newIds, rig } from "../client/support.js";
import { longSession } from "../privacy/support.js";
import { appendAll, contentsOf, newSession, numberedTurns, useStack } from "../support/index.js";
import { claimed } from "../handoffs/helpers.js";
import { followerOf } from "./support.js";

const memory = useStack();
const chatOf = async (ids: object) => (await rig(memory)).memory.open(ids);

test("one request gives what a customer may see, and the last reply before a resolve", async () => {
  const { memory: client, api } = await rig(memory);
  const ids = newIds();
  const { sessionId } = ids;
  const long = "A long reply. ".repeat(500);
  const toolCalls = [{ id: "c", name: "lookup", arguments: '"private"' }];
  await newSession(memory.orchestrator, {
    ...ids,
    turns: [
      { role: "SYSTEM", content: "private" },
      { content: "Where is it?", metadata: '"private"' },
      { role: "ASSISTANT", toolCalls },
      { role: "TOOL", toolCallId: "c", content: "private" },
      { role: "ASSISTANT", content: "private", toolCalls, superseded: true },
      { role: "ASSISTANT", content: "I'll fetch someone.", author: "private", native: '"private"' },
    ],
  });
  const chat = await client.open(ids);
  const { handoffId } = await chat.requestHandoff({ reason: "private", priority: 9 });

  api.bodies.length = 0;
  const first = await chat.updates();
  expect(api.bodies).toHaveLength(1);
  expect(contentsOf(first.turns)).toEqual(["Where is it?", "I'll fetch someone."]);
  expect(first).toMatchObject({ status: "WAITING", handoffId, position: 1, agentName: null, more: false });
  expect(JSON.stringify(first)).not.toContain("private");

  const { agentName } = await memory.agent.claimHandoff({ sessionId });
  const second = await chat.updates({ after: first.cursor });
  expect(second).toMatchObject({ turns: [], status: "CLAIMED", agentName, position: null, outcome: null });

  await memory.agent.reply({ sessionId, responseId: "a1", content: long });
  await memory.agent.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });
  expect(await chat.updates({ after: second.cursor })).toMatchObject({
    turns: [{ role: "AGENT", author: agentName, content: long }],
    status: "BOT",
    outcome: "RESOLVED",
    agentName: null,
  });
});

test("marks the turns that a guardrail stopped, so that a channel can hide them", async () => {
  const turns = [{ content: "Hello" }, { role: "ASSISTANT", content: "Unsafe", blocked: true }];
  const sessionId = await newSession(memory.orchestrator, { turns });
  expect((await memory.orchestrator.updates({ sessionId })).turns).toMatchObject([
    { blocked: false },
    { blocked: true },
  ]);
});

test("another customer and a guest are refused, and so is what is no cursor", async () => {
  const { sessionId } = await claimed(memory, { customerId: "owner" });
  for (const customerId of ["another", undefined]) {
    const updates = (await chatOf({ sessionId, customerId })).updates();
    await expect(updates).rejects.toMatchObject({ errorType: "SessionIdConflict" });
  }
  const owners = await chatOf({ sessionId, customerId: "owner" });
  await expect(owners.updates({ after: "yesterday" })).rejects.toThrow(/^after must be the cursor/);
});

test("a follower's copy keeps up with late turns, redactions, blocks, rewinds and clears", async () => {
  const { orchestrator, privacy } = memory;
  const sessionId = await newSession(orchestrator);
  const turns = (await appendAll(orchestrator, sessionId, numberedTurns(4))).map(({ turn }) => turn);
  const follower = followerOf(orchestrator, sessionId);
  expect(await follower.catchUp()).toMatchObject([{ replacesAfter: null, redacted: [] }]);

  await appendAll(orchestrator, sessionId, [{ content: "late", createdAt: new Date(Date.now() - 60_000) }]);
  expect(await follower.contents()).toEqual(["late", "turn 1", "turn 2", "turn 3", "turn 4"]);

  await orchestrator.blockTurns({ sessionId, responseIds: ["r3"] });
  expect(await follower.catchUp()).toMatchObject([{ turns: [{ blocked: true }, { blocked: false }] }]);
  await privacy.redactTurn({ sessionId, turnId: turns[2].id });
  expect(await follower.catchUp()).toMatchObject([{ redacted: [{ id: turns[2].id, content: null }] }]);
  expect(await follower.contents()).toEqual(["late", "turn 1", "turn 2", "turn 4"]);

  await privacy.redactTurn({ sessionId, turnId: turns[0].id });
  await privacy.redactTurn({ sessionId, turnId: turns[3].id });
  expect(await follower.contents()).toEqual(["late", "turn 2"]);

  await orchestrator.rewindSession({ sessionId, fromTurnId: turns[1].id });
  expect(await follower.contents()).toEqual(["late"]);
  await orchestrator.clearSession({ sessionId });
  expect(await follower.contents()).toEqual([]);
  await appendAll(orchestrator, sessionId, [{ content: "afresh" }]);
  expect(await follower.catchUp()).toMatchObject([{ replacesAfter: null, turns: [{ content: "afresh" }] }]);
  await privacy.eraseSession({ sessionId });
  await expect(follower.catchUp()).rejects.toMatchObject({ errorType: "SessionNotFound" });
});

test("a message comes again once its files have gone up, and the turns before it do not", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(2) });
  const file = { id: "a".repeat(64), mediaType: "image/png", size: 1 };
  const send = (notKept) =>
    appendAll(memory.orchestrator, sessionId, [{ responseId: "photo", attachments: [{ ...file, notKept }] }]);
  const follower = followerOf(memory.orchestrator, sessionId);
  await send("UPLOADING");
  await follower.catchUp();
  expect(follower.turns[2].attachments).toMatchObject([{ notKept: "UPLOADING" }]);
  await send(null);
  expect(await follower.catchUp()).toMatchObject([{ turns: [{ attachments: [{ notKept: null }] }] }]);
  expect(follower.turns).toHaveLength(3);
});

test.each([1, 30])(
  "a turn that is late by %i places costs one request, and only the turns from it on",
  async (places) => {
    const sessionId = await longSession(memory, {}, "Hello", 230);
    const start = Date.now() - 60_000;
    // The copies that `longSession` makes share one time, so they are dated again.
    const stored = await memory.table.items(sessionId, "TURN#");
    await Promise.all(
      stored.map(async (turn, at) => {
        const Item = { ...turn, sk: turn.sk.replace(/\d{13}(?=-)/, start + at * 2) };
        await memory.table.client.put({ TableName: memory.table.name, Item });
        await memory.table.client.delete({ TableName: memory.table.name, Key: { pk: turn.pk, sk: turn.sk } });
      }),
    );
    const follower = followerOf(memory.orchestrator, sessionId);
    await follower.catchUp();

    const createdAt = new Date(start + (230 - places) * 2 - 1);
    await appendAll(memory.orchestrator, sessionId, [{ content: "late", createdAt }]);
    const pages = await follower.catchUp();
    expect(pages.map(({ turns }) => turns.length)).toEqual([places + 1]);
    expect(follower.turns).toHaveLength(231);
    expect(follower.turns.at(-places - 1).content).toBe("late");
  },
);

test("a cursor that release 1.1 gave goes on from where it was", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const [, { turn }] = await appendAll(memory.orchestrator, sessionId, numberedTurns(3));
  const after = `v1_${(await memory.table.get(sessionId)).generation}_2_${turn.id}`;
  expect(await memory.orchestrator.updates({ sessionId, after })).toMatchObject({
    turns: [{ content: "turn 3" }],
    replacesAfter: null,
  });
});

test("gives what a page needs after a reload: votes, what a reply answers, and that the agent has gone", async () => {
  const reply = { role: "ASSISTANT", responseId: "a", replyTo: "q", content: "It left", partial: true };
  const { sessionId, handoffId } = await claimed(memory, {
    turns: [{ responseId: "q", content: "Where?" }, reply],
  });
  await memory.orchestrator.annotateTurn({ sessionId, responseId: "a", annotations: '{"vote":"down"}' });
  expect(await memory.orchestrator.updates({ sessionId })).toMatchObject({
    turns: [
      { vote: null, replyTo: null, partial: false },
      { vote: "down", replyTo: "q", partial: true },
    ],
    requeued: false,
    expiresAt: (await memory.orchestrator.session({ sessionId })).expiresAt,
  });
  await memory.agent.releaseHandoff({ sessionId, handoffId, outcome: "REQUEUE" });
  expect(await memory.orchestrator.updates({ sessionId })).toMatchObject({
    status: "WAITING",
    requeued: true,
    agentName: null,
  });
});

test("a long session comes in pages, each turn once", async () => {
  const chat = await chatOf({ sessionId: await longSession(memory, {}, "Hello", 230) });
  const pages = [await chat.updates()];
  while (pages.at(-1).more) pages.push(await chat.updates({ after: pages.at(-1).cursor }));
  expect(pages.map(({ turns }) => turns.length)).toEqual([100, 100, 30]);
  expect(new Set(pages.flatMap(({ turns }) => turns.map(({ id }) => id))).size).toBe(230);
});

test("what the bot said before a filter stopped it comes as blocked and interim", async () => {
  const chat = await chatOf(newIds());
  const exchange = await chat.begin({ messageId: "m", text: "Volume 3?" });
  const toolUse = { toolUseId: "c", name: "stock", input: {} };
  const reply = (stopReason, ...content) => ({
    stopReason,
    output: { message: { role: "assistant", content } },
  });
  await exchange.save(reply("tool_use", { text: "Let me check" }, { toolUse }));
  await exchange.save({ role: "TOOL", toolCallId: "c", content: "2 left" });
  await exchange.save(reply("content_filtered", { text: "Refused" }));

  expect((await chat.updates()).turns).toMatchObject([
    { content: "Volume 3?", blocked: true, interim: false },
    { content: "Let me check", blocked: true, interim: true },
  ]);
});
