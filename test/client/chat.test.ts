import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { newSession, numberedTurns, uniqueId, useStack } from "../support/index.js";
import { converse, newIds, rig, storedTexts, textsOf } from "./support.js";

const stack = useStack();
const call = { role: "ASSISTANT", toolCalls: [{ id: "t1", name: "stock", arguments: "{}" }] } as const;
const result = { role: "TOOL", toolCallId: "t1", content: "3 left" } as const;

test("an exchange costs two requests, with a new client and chat for each message", async () => {
  const { memory, another, api } = await rig(stack);
  const { sessionId } = await memory.open({ customerId: "c1" });
  expect(api.bodies).toHaveLength(1);

  for (const n of [1, 2, 3]) {
    const { turn, saved } = await converse(another(), { sessionId, customerId: "c1" }, n);
    expect(api.bodies).toHaveLength(1 + 2 * n);
    expect(saved).toBe("stored");
    expect(turn).toMatchObject({
      degraded: false,
      source: "api",
      saved: "stored",
      withAgent: false,
      previousReply: undefined,
    });
    expect(textsOf(turn)).toEqual(["q1", "a1", "q2", "a2", "q3", "a3"].slice(0, 2 * n));
  }
  expect(api.bodies.filter((body) => body.includes('"createdAt"'))).toEqual([]);
});

test("the first message starts a session under the caller's id, and another once that has expired", async () => {
  const { memory } = await rig(stack);
  const ids = { ...newIds(), tier: "PREMIUM" };
  expect((await converse(memory, ids, 1)).turn.context.session).toMatchObject(ids);
  await stack.table.expire(ids.sessionId);
  expect(textsOf((await converse(memory, ids, 2)).turn)).toEqual(["q2", "a2"]);
});

test.for([
  (chat) => chat.load(),
  (chat) => chat.setState({ cart: 1 }),
  (chat) => chat.setPageContext({ page: 1 }),
  (chat) => chat.requestHandoff({ reason: "Asked" }),
])("an expiry is told once, though call %# came before the message, from another process", async (before) => {
  const { memory, another } = await rig(stack);
  const ids = newIds();
  await converse(memory, ids, 1);
  await stack.table.expire(ids.sessionId);
  await before(await memory.open(ids));
  const exchanges = [(await converse(another(), ids, 2)).turn, (await converse(another(), ids, 3)).turn];
  expect(exchanges.map(({ startedSession, notice }) => [startedSession, notice])).toEqual([
    [true, expect.stringContaining("expired")],
    [false, undefined],
  ]);
});

test("showing history, voting and rewinding start no session, and leave an expired one as it is", async () => {
  const { memory } = await rig(stack);
  const [unknown, expired] = [newIds(), newIds()];
  await converse(memory, expired, 1);
  await stack.table.expire(expired.sessionId);
  for (const [ids, errorType] of [
    [unknown, "SessionNotFound"],
    [expired, "SessionExpired"],
  ]) {
    const chat = await memory.open(ids);
    expect(await chat.load()).toMatchObject({ degraded: false, context: { session: null, turns: [] } });
    for (const attempt of [() => chat.annotate("m1", {}), () => chat.rewind("m1"), () => memory.session(ids)])
      await expect(attempt()).rejects.toMatchObject({ errorType });
  }
});

test("a value that JSON would lose is refused by its path, and starts no session", async () => {
  const { memory, api } = await rig(stack);
  const chat = await memory.open(newIds());
  await expect(chat.setState({ total: 1, cart: new Map() })).rejects.toThrow("state.cart must be");
  await expect(chat.setPageContext({ total: NaN })).rejects.toThrow("pageContext.total must be");
  await expect(chat.answer({ messageId: "m", text: "q", metadata: [NaN] }, () => "a")).rejects.toThrow(
    "metadata[0] must be",
  );
  await expect(chat.answer({ messageId: "m", text: "q" })).rejects.toThrow("respond must be a function");
  expect(api.bodies).toEqual([]);
});

test.each([
  [{}, "STABLE", 15],
  [{ window: "stable", maxTurns: 30 }, "STABLE", 15],
  [{ window: "sliding" }, "SLIDING", 10],
  [{ maxTurns: 4 }, "SLIDING", 4],
  [{ maxTokens: 1000 }, "SLIDING", 10],
])("a chat opened with %j makes a sliding session %s", async (options, window, length) => {
  const sessionId = await newSession(stack.orchestrator, { turns: numberedTurns(8) });
  const chat = await (await rig(stack)).memory.open({ sessionId, ...options });
  for (const n of [1, 2, 3]) await chat.answer({ messageId: `m${n}`, text: "q" }, () => "a");
  const { context } = await chat.begin({ messageId: "last", text: "q" });
  expect([context.session.window, context.turns.length]).toEqual([window, length]);
});

test("an erased session is refused, not started again", async () => {
  const { memory } = await rig(stack);
  const ids = newIds();
  await converse(memory, ids, 1);
  await stack.privacy.eraseSession({ sessionId: ids.sessionId });
  await expect(converse(memory, ids, 2)).rejects.toMatchObject({ errorType: "SessionNotFound" });
});

test("prompts hold the message, and then each tool call and result, in the order of the calls to save", async () => {
  const { memory } = await rig(stack);
  const turn = await (await memory.open()).begin({ messageId: "m1", text: "In stock?" });
  expect(turn.toConverse()).toEqual({ messages: [{ role: "user", content: [{ text: "In stock?" }] }] });

  await Promise.all([turn.save(call), turn.save(result)]);
  expect(turn.toOpenAI({ system: "Be brief." }).map(({ role }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "tool",
  ]);
  await turn.save({ output: { message: { role: "assistant", content: [{ text: "Yes." }] } } });
  expect(await storedTexts(stack, turn.context.session!.sessionId)).toEqual([
    "In stock?",
    null,
    "3 left",
    "Yes.",
  ]);
  expect(inspect(turn, { depth: 9 })).not.toContain("In stock?");
});

describe("a message that comes again", () => {
  test.each(["m", "長".repeat(128)])(
    "gets its final reply, even from outside the window",
    async (messageId) => {
      const { memory } = await rig(stack);
      const chat = await memory.open({ maxTurns: 4 });
      const again = () => chat.begin({ messageId, text: "q" });
      await (await again()).save([call, result]);

      const interrupted = await again();
      expect(interrupted.previousReply).toBeUndefined();
      await interrupted.save("done");
      expect((await again()).previousReply).toBe("done");

      for (const n of [1, 2]) await converse(memory, { sessionId: chat.sessionId }, n);
      expect((await again()).previousReply).toBe("done");
      expect(await storedTexts(stack, chat.sessionId)).toEqual([
        "q",
        null,
        "3 left",
        "done",
        "q1",
        "a1",
        "q2",
        "a2",
      ]);
    },
  );
});

describe("whose session it is", () => {
  test.each(["someone-else", undefined])(
    "a chat for %s can neither read nor write a customer's",
    async (customerId) => {
      const { memory } = await rig(stack);
      const { sessionId, ...owner } = newIds();
      await converse(memory, { sessionId, ...owner }, 1);
      const before = await stack.table.items(sessionId);

      const chat = await memory.open({ sessionId, customerId });
      for (const attempt of [
        () => chat.begin({ messageId: "m2", text: "mine" }),
        () => chat.begin({ messageId: "m1", text: "q1" }),
        () => chat.load(),
        () => chat.requestHandoff({ reason: "help" }),
        () => chat.setPageContext({ page: 1 }),
        () => chat.watch().next(),
      ]) {
        await expect(attempt()).rejects.toMatchObject({ errorType: "SessionIdConflict" });
      }
      expect(await stack.table.items(sessionId)).toEqual(before);
    },
  );

  test("a guest who signs in keeps the conversation, and the guest's earlier turns may still land", async () => {
    const { memory } = await rig(stack);
    const { sessionId, customerId } = newIds();
    const { turn: asGuest } = await converse(memory, { sessionId }, 1);
    const { turn } = await converse(memory, { sessionId, customerId }, 2);
    expect(turn.context.session).toMatchObject({ customerId });
    expect(textsOf(turn)).toEqual(["q1", "a1", "q2", "a2"]);

    const late = { sessionId, responseId: "late", role: "USER", asGuest: true } as const;
    await expect(memory.appendTurn(late)).rejects.toMatchObject({ errorType: "SessionIdConflict" });
    await expect(memory.appendTurn({ ...late, customerId })).rejects.toMatchObject({
      errorType: "InvalidInput",
    });
    await memory.appendTurn({ ...late, createdAt: asGuest.context.turns[0].createdAt });
  });
});

test("the bot speaks while a handoff waits, and not once a person has it", async () => {
  const chat = await (await rig(stack)).memory.open(newIds());
  expect(await chat.requestHandoff({ reason: "refund", priority: 3 })).toMatchObject({
    status: "WAITING",
    priority: 3,
  });
  const waiting = await chat.begin({ messageId: "m1", text: "Hello?" });
  expect(waiting.withAgent).toBe(false);

  await stack.agent.claimHandoff({ sessionId: chat.sessionId });
  await expect(waiting.save("Hi")).rejects.toMatchObject({ errorType: "HandedOff" });
  expect((await chat.begin({ messageId: "m2", text: "Anyone?" })).withAgent).toBe(true);
});

test("the page context is the latest given to open, begin or setPageContext", async () => {
  const { memory } = await rig(stack);
  const { sessionId } = await memory.open({ pageContext: { page: 1 } });
  const chat = await memory.open({ sessionId, pageContext: { page: 2 } });
  const pageAfter = async (pageContext?: object) =>
    (await chat.begin({ messageId: uniqueId(), text: "q", pageContext })).context.session!.pageContext;

  expect((await chat.load()).context.session!.pageContext).toEqual({ page: 1 });
  expect(await pageAfter()).toEqual({ page: 2 });
  expect(await pageAfter({ page: 3 })).toEqual({ page: 3 });
  await chat.setPageContext({ page: 4 });
  expect(await pageAfter()).toEqual({ page: 4 });
});
