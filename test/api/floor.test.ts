import { describe, expect, test } from "vitest";
import { loadUIMessages } from "../../client/frameworks/ai.js";
import { MemoryClient } from "../../client/index.js";
import { followerOf } from "../customers/support.js";
import { itemSize } from "../support/dynamodb/billing.js";
import { callEngine } from "../support/dynamodb/engine.js";
import { allTurns, contentsOf, newSession, uniqueId, useStack } from "../support/index.js";

const memory = useStack({ proxy: true });

const CALL = {
  role: "ASSISTANT",
  content: "Refunding.",
  toolCalls: [{ id: "c1", name: "refund", arguments: "{}" }],
};
const RESULT = { role: "TOOL", toolCallId: "c1", content: "Refunded." };
const APPROVAL = { role: "TOOL", toolCallId: "c1", approval: true };
const TEXT = { role: "ASSISTANT", content: "Done." };
const QUEUED = { shown: true, evenIfOvertaken: true, evenIfHandedOff: true };
const COUNT = { action: "UpdateItem", sk: "META" };

/** A session in which the message "a" has the floor. */
async function begun() {
  await memory.stack.idle();
  const bot = memory.orchestrator;
  const sessionId = await newSession(bot);
  const say = (id: string, more = {}) =>
    bot.appendTurn({ sessionId, responseId: id, role: "USER", content: id, ...more });
  const chat = {
    sessionId,
    say,
    begin: (id: string, more = {}) => say(id, { takesFloor: true, ...more }),
    save: (turn: object) =>
      bot.appendTurn({ sessionId, responseId: "answer", replyTo: "a", answerId: "run1", ...turn }),
    saved: () => bot.turn({ sessionId, responseId: "answer" }),
    floor: async () => (await bot.session({ sessionId })).floor,
    async claim() {
      await bot.requestHandoff({ sessionId, reason: "Asked" });
      await memory.agent.claimHandoff({ sessionId });
    },
  };
  await chat.begin("a");
  return chat;
}

describe("who has the floor", () => {
  test("the message counted last, whatever its date, and a redelivery does not take it back", async () => {
    const chat = await begun();
    const count = memory.proxy.hold(COUNT);
    const slow = chat.begin("b");
    await count.reached;
    await chat.begin("c");
    count.release();
    await slow;

    await chat.begin("c");
    await chat.begin("a");
    expect(await chat.floor()).toBe("b");
  });

  test("a replayed message takes it only when it is begun, if it is the newest and unanswered", async () => {
    const chat = await begun();
    await chat.say("b");
    await chat.say("c");
    await chat.begin("b");
    expect(await chat.floor()).toBe("a");

    expect(await chat.begin("c")).toMatchObject({ duplicate: true, turnCount: 3 });
    expect(await chat.floor()).toBe("c");

    await chat.say("d");
    await chat.save({ ...TEXT, ...QUEUED, replyTo: "d" });
    await chat.begin("d");
    expect(await chat.floor()).toBe("c");
  });

  test("a rewind and a clear free it", async () => {
    const { sessionId, ...chat } = await begun();
    await memory.orchestrator.rewindSession({ sessionId, fromTurnId: (await chat.begin("b")).turn.id });
    expect(await chat.floor()).toBeNull();
    await chat.begin("c");
    await memory.orchestrator.clearSession({ sessionId });
    expect(await chat.floor()).toBeNull();
  });

  test("taking it, a call and a reply are four table calls each, and META stays under 1 KB", async () => {
    await memory.stack.idle();
    const pageContext = JSON.stringify("x".repeat(298));
    const ids = { sessionId: uniqueId("session"), customerId: uniqueId("customer") };
    const sessionId = await newSession(memory.orchestrator, { ...ids, pageContext });
    const message = { responseId: "m".repeat(128), role: "USER", takesFloor: true, stableWindow: {} };
    for (const turn of [message, ...[CALL, TEXT].map((each) => ({ ...each, replyTo: message.responseId }))]) {
      const cost = await memory.proxy.record(() =>
        memory.orchestrator.appendTurn({ sessionId, responseId: uniqueId(), ...turn }),
      );
      expect(cost.calls).toHaveLength(4);
      const { TableName, Key } = cost.calls[3].request;
      const { body } = await callEngine(memory.proxy.engineEndpoint, "GetItem", { TableName, Key });
      expect(body.Item).toHaveProperty("floor");
      expect(itemSize(body.Item)).toBeLessThan(1024);
    }
  });
});

describe("a turn whose message has lost the floor", () => {
  test.each([
    ["text", TEXT],
    ["a call", CALL],
    ["a call beside text that was seen", { ...CALL, shown: true }],
    ["an approval", APPROVAL],
  ])("%s is refused, and nothing is stored", async (_, turn) => {
    const chat = await begun();
    await chat.begin("b");
    await expect(chat.save(turn)).rejects.toMatchObject({ errorType: "Overtaken" });
    expect(await chat.saved()).toBeNull();
  });

  test.each([
    ["a result", RESULT, null],
    ["text that names no message", { ...TEXT, replyTo: null }, null],
    ["a queued call", { ...CALL, ...QUEUED }, null],
    ["a call that has run, whose text nobody saw", { ...CALL, evenIfOvertaken: true }, true],
  ])("%s is stored", async (_, turn, withheld) => {
    const chat = await begun();
    await chat.begin("b");
    await chat.save(turn);
    expect(await chat.saved()).toMatchObject({ superseded: null, withheld });
  });

  test("a final reply that got in stands, at its count and at a retry", async () => {
    const chat = await begun();
    const count = memory.proxy.hold(COUNT);
    const saving = chat.save(TEXT);
    await count.reached;
    await chat.begin("b");
    count.release();

    expect(await saving).toMatchObject({ duplicate: false });
    expect(await chat.save(TEXT)).toMatchObject({
      duplicate: true,
      turn: { superseded: null, withheld: null },
    });
  });

  const SET_ASIDE = { errorType: "Overtaken", errorInfo: { reason: "SET_ASIDE" } };

  test.each([CALL, APPROVAL])(
    "a $role turn that starts work is set aside if that happens before its count",
    async (turn) => {
      const { sessionId, ...chat } = await begun();
      const count = memory.proxy.hold(COUNT);
      const saving = chat.save(turn);
      await count.reached;
      await chat.begin("b");
      count.release();

      await expect(saving).rejects.toMatchObject(SET_ASIDE);
      await expect(chat.save(turn)).rejects.toMatchObject(SET_ASIDE);
      const context = await memory.orchestrator.loadContext({ sessionId });
      expect(context).toMatchObject({ strayResults: [], session: { turnCount: 3 } });
      expect(contentsOf(context.turns)).toEqual(["a", "b"]);
    },
  );

  test("a call whose sender heard nothing is set aside by a retry, and stands again if it was queued", async () => {
    const chat = await begun();
    await chat.save(CALL);
    await chat.begin("b");

    await expect(chat.save(CALL)).rejects.toMatchObject(SET_ASIDE);
    expect(await chat.saved()).toMatchObject({ superseded: true });
    expect(await chat.save({ ...CALL, ...QUEUED })).toMatchObject({
      turnCount: 3,
      turn: { superseded: null },
    });
  });
});

describe("during a claim", () => {
  test.each([
    ["the text beside a call is withheld", { ...CALL, evenIfHandedOff: true }, true],
    ["so it is from a client that sends no replyTo", { ...CALL, evenIfHandedOff: true, replyTo: null }, true],
    ["text that was streamed is not", { ...CALL, evenIfHandedOff: true, shown: true }, null],
    ["nor is a queued reply", { ...TEXT, ...QUEUED }, null],
  ])("%s", async (_, turn, withheld) => {
    const chat = await begun();
    await chat.claim();
    await chat.save(turn);

    expect((await allTurns(memory.agent, chat.sessionId))[1]).toMatchObject({ withheld });
    const { turns } = await memory.orchestrator.updates({ sessionId: chat.sessionId });
    expect(turns).toHaveLength(withheld ? 1 : 2);
  });

  test("a claim that comes just before a call's count withholds its text too", async () => {
    const chat = await begun();
    const put = memory.proxy.hold({ action: "PutItem", sk: "TURN" });
    const saving = chat.save({ ...CALL, evenIfHandedOff: true });
    await put.reached;
    await chat.claim();
    put.release();

    expect(await saving).toMatchObject({ status: "CLAIMED", turn: { withheld: true } });
    expect(await chat.saved()).toMatchObject({ withheld: true });
  });
});

async function textsInUseChat(sessionId: string) {
  const client = new MemoryClient({ outputs: memory.outputs, metrics: false, deadlineMs: 30_000 });
  const messages = await loadUIMessages(client, await client.open({ sessionId }));
  return messages.flatMap(({ parts }) => parts.flatMap((part) => part.text ?? []));
}

describe.each([
  ["a claim", (chat) => chat.claim(), ["a"]],
  ["a newer message", (chat) => chat.begin("b"), ["a", "b"]],
])("the text beside a call, and %s", (_, cutIn, others) => {
  test("is at no step the customer's if it loses the race, unless the sender then queues it as shown", async () => {
    const chat = await begun();
    const follower = followerOf(memory.orchestrator, chat.sessionId);
    const reload = () => followerOf(memory.orchestrator, chat.sessionId).contents();
    const count = memory.proxy.hold(COUNT);
    const mark = memory.proxy.hold({ action: "UpdateItem", sk: "TURN" });
    const saving = chat.save(CALL).catch(() => undefined);
    await count.reached;
    expect(await follower.contents()).toEqual(["a"]);
    await cutIn(chat);
    expect(await follower.contents()).toEqual(others);
    count.release();
    await mark.reached;
    expect([await follower.contents(), await reload()]).toEqual([others, others]);
    expect(await textsInUseChat(chat.sessionId)).toEqual(others);
    mark.release();
    await saving;
    expect([await follower.contents(), await reload()]).toEqual([others, others]);

    await chat.save({ ...CALL, ...QUEUED });
    expect(await follower.contents()).toEqual(others.toSpliced(1, 0, CALL.content));
  });

  test("is the customer's if it was counted first, though they read past it while it waited", async () => {
    const chat = await begun();
    const follower = followerOf(memory.orchestrator, chat.sessionId);
    const count = memory.proxy.hold(COUNT);
    const saving = chat.save(CALL);
    await count.reached;
    await follower.catchUp();
    count.release();
    await saving;
    await cutIn(chat);

    expect(await follower.contents()).toEqual(others.toSpliced(1, 0, CALL.content));
    expect(await textsInUseChat(chat.sessionId)).toEqual(others.toSpliced(1, 0, CALL.content));
  });
});

test("of two runs that end in the same words, the stored answerId names one, and two calls conflict", async () => {
  const chat = await begun();
  await chat.save(TEXT);
  expect(await chat.save({ ...TEXT, answerId: "run2" })).toMatchObject({
    duplicate: true,
    turn: { answerId: "run1" },
  });

  await chat.save({ ...CALL, responseId: "call" });
  await expect(chat.save({ ...CALL, responseId: "call", answerId: "run2" })).rejects.toMatchObject({
    errorInfo: { reason: "ANOTHER_TURN" },
  });
});

test("a reply that was stored without replyTo has it when read, and its retry with one is a duplicate", async () => {
  const chat = await begun();
  const reply = { ...TEXT, responseId: "a:reply:1" };
  expect((await chat.save({ ...reply, replyTo: null })).turn.replyTo).toBe("a");
  expect(await chat.save(reply)).toMatchObject({ duplicate: true });
});

test.each([
  ["a short", "Look"],
  ["a gzipped", "Look ".repeat(2000)],
])("%s message's files are settled by sending it again, and updates gives it again", async (_, content) => {
  const { sessionId, ...chat } = await begun();
  const send = async (...states: (string | null)[]) => {
    const attachments = states.map((notKept, at) => ({
      id: `${at}`.repeat(64),
      mediaType: "image/png",
      size: 1,
      notKept,
    }));
    return (await chat.begin("b", { content, attachments })).turn.attachments.map(({ notKept }) => notKept);
  };
  await send("UPLOADING", "UPLOADING");
  const { cursor } = await memory.orchestrator.updates({ sessionId });

  expect(await send(null, "OUTAGE")).toEqual([null, "OUTAGE"]);
  expect(await send("UPLOADING", "UPLOADING")).toEqual([null, "OUTAGE"]);
  expect(await send("OUTAGE", null)).toEqual([null, null]);
  const { turns } = await memory.orchestrator.updates({ sessionId, after: cursor });
  expect(turns.at(-1)).toMatchObject({
    responseId: "b",
    attachments: [{ notKept: null }, { notKept: null }],
  });
});

test("markTurn replaces the lists that it is given, and a retry of the turn keeps them", async () => {
  const { sessionId, ...chat } = await begun();
  await chat.save(CALL);
  const mark = (lists: object) => memory.orchestrator.markTurn({ sessionId, responseId: "answer", ...lists });
  await mark({ pausedCalls: ["c1"] });
  await mark({ refusedFiles: ["f1"] });

  expect((await chat.save(CALL)).turn).toMatchObject({ pausedCalls: ["c1"], refusedFiles: ["f1"] });
  await expect(mark({})).rejects.toMatchObject({ errorType: "InvalidInput" });
  await expect(mark({ responseId: "other", pausedCalls: [] })).rejects.toMatchObject({
    errorInfo: { reason: "NO_SUCH_TURN" },
  });
});
