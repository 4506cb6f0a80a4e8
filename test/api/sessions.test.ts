import { describe, expect, test } from "vitest";
import type { Call } from "../support/dynamodb/proxy.js";
import { appendAll, contentsOf, newSession, numberedTurns, uniqueId, useStack } from "../support/index.js";

const memory = useStack({ proxy: true });

describe("startSession", () => {
  test("makes an id when given none", async () => {
    const [first, second] = [
      await memory.orchestrator.startSession(),
      await memory.orchestrator.startSession(),
    ];

    expect(first).toMatchObject({ customerId: null, status: "BOT", turnCount: 0, handoff: null });
    expect(first.sessionId).not.toBe(second.sessionId);
    expect(await memory.orchestrator.session({ sessionId: first.sessionId })).toEqual(first);
  });

  test("again gives the session as it now is", async () => {
    const input = { sessionId: uniqueId(), customerId: uniqueId("customer") };
    const { createdAt, expiresAt } = await memory.orchestrator.startSession(input);
    await appendAll(memory.orchestrator, input.sessionId, numberedTurns(2));

    expect(await memory.orchestrator.startSession(input)).toMatchObject({
      createdAt,
      expiresAt,
      turnCount: 2,
    });
  });

  test("ten times at once starts one session", async () => {
    const input = { sessionId: uniqueId() };
    const sessions = await Promise.all(
      Array.from({ length: 10 }, () => memory.orchestrator.startSession(input)),
    );

    expect(sessions).toEqual(Array(10).fill(await memory.orchestrator.session(input)));
  });

  test.each([
    ["ann", "bob"],
    ["ann", undefined],
    [undefined, "bob"],
  ])("on the live session of %s, for %s, is SessionIdConflict", async (owner, customerId) => {
    const session = await memory.orchestrator.startSession({ customerId: owner });
    const { sessionId } = session;

    await expect(memory.orchestrator.startSession({ sessionId, customerId })).rejects.toMatchObject({
      errorType: "SessionIdConflict",
    });
    expect(await memory.orchestrator.session({ sessionId })).toEqual(session);
  });
});

describe("updateSession", () => {
  test("signs a guest in once, keeping the conversation", async () => {
    const customerId = uniqueId("customer");
    const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(2) });

    await memory.orchestrator.updateSession({ sessionId, customerId });
    expect(await memory.orchestrator.updateSession({ sessionId, customerId })).toMatchObject({ customerId });
    await expect(
      memory.orchestrator.updateSession({ sessionId, customerId: "another" }),
    ).rejects.toMatchObject({
      errorType: "SessionIdConflict",
    });
    expect(contentsOf((await memory.orchestrator.resume({ customerId })).turns)).toEqual([
      "turn 1",
      "turn 2",
    ]);
  });

  test("replaces the page context, as a new turn does and a late one does not", async () => {
    const page = (name: string) => JSON.stringify({ page: name });
    const sessionId = await newSession(memory.orchestrator, { pageContext: page("home") });

    expect(await memory.orchestrator.updateSession({ sessionId, pageContext: page("search") })).toMatchObject(
      {
        pageContext: page("search"),
      },
    );
    const [, { turn }] = await appendAll(memory.orchestrator, sessionId, [
      { content: "new", pageContext: page("cart") },
      { content: "newer, on the same page" },
      { content: "late", pageContext: page("old"), createdAt: new Date(Date.now() - 60_000).toISOString() },
    ]);
    expect(await memory.orchestrator.session({ sessionId })).toMatchObject({
      pageContext: page("cart"),
      updatedAt: turn?.createdAt,
      turnCount: 3,
    });
  });
});

test.each([
  ["session", {}],
  ["context", {}],
  ["turns", {}],
  ["turn", { responseId: "r1" }],
  ["onTurn", {}],
  ["updateSession", { pageContext: "{}" }],
  ["appendTurn", { responseId: "r1", role: "USER", content: "Hello" }],
] as const)("%s on an unknown session is SessionNotFound, and creates nothing", async (field, args) => {
  const sessionId = uniqueId();

  await expect(memory.orchestrator[field]({ sessionId, ...args })).rejects.toMatchObject({
    errorType: "SessionNotFound",
  });
  expect(await memory.table.items(sessionId)).toEqual([]);
});

describe("a customer's sessions", () => {
  test("are listed by latest activity, a page at a time, and resume takes the first", async () => {
    const customerId = uniqueId("customer");
    const start = () => newSession(memory.orchestrator, { customerId, turns: numberedTurns(1) });
    const [a, b, c] = [await start(), await start(), await start()];
    await newSession(memory.orchestrator, { customerId: `${customerId}2` });
    await appendAll(memory.orchestrator, a, [{ content: "Back again" }]);

    const first = await memory.orchestrator.customerSessions({ customerId, limit: 2 });
    const rest = await memory.orchestrator.customerSessions({
      customerId,
      limit: 2,
      nextToken: first.nextToken,
    });
    expect(first.items).toMatchObject([
      { sessionId: a, turnCount: 2 },
      { sessionId: c, turnCount: 1 },
    ]);
    expect(rest).toMatchObject({ items: [{ sessionId: b }], nextToken: null });
    expect(contentsOf((await memory.orchestrator.resume({ customerId, maxTurns: 1 })).turns)).toEqual([
      "Back again",
    ]);
  });

  test("are none for a new customer", async () => {
    const customerId = uniqueId("customer");

    expect(await memory.orchestrator.customerSessions({ customerId })).toEqual({
      items: [],
      nextToken: null,
    });
    expect(await memory.orchestrator.resume({ customerId })).toBeNull();
  });

  test("never include another customer's, even if the index lags behind a reused id", async () => {
    const customerId = uniqueId("customer");
    const sessionId = await newSession(memory.orchestrator, { customerId });
    let stale: unknown;
    const index = { action: "Query", where: ({ request }: Call) => "IndexName" in request, times: Infinity };
    memory.proxy.rewrite(index, (body) => (stale ??= body));
    await memory.orchestrator.resume({ customerId });

    await memory.table.expire(sessionId);
    await newSession(memory.orchestrator, { sessionId, customerId: "someone else", turns: numberedTurns(1) });
    expect(await memory.orchestrator.resume({ customerId })).toBeNull();
  });
});

test.each(["session", "turns"] as const)(
  "%s refuses another customer's session, if told whose it is",
  async (field) => {
    const { sessionId } = await memory.orchestrator.startSession({ customerId: "owner" });
    const read = (owner: object) => memory.orchestrator[field]({ sessionId, ...owner });

    await expect(read({ customerId: "owner" })).resolves.toEqual(await read({}));
    await expect(read({ customerId: "stranger" })).rejects.toMatchObject({ errorType: "SessionIdConflict" });
    await expect(read({ asGuest: true })).rejects.toMatchObject({ errorType: "SessionIdConflict" });
    await expect(read({ customerId: "" })).rejects.toMatchObject({ errorType: "InvalidInput" });
  },
);

test("resume prefers a session that has turns to a newer, empty one", async () => {
  const customerId = uniqueId("customer");
  const used = await newSession(memory.orchestrator, { customerId, turns: [{ content: "Hello" }] });
  await newSession(memory.orchestrator, { customerId });

  expect((await memory.orchestrator.resume({ customerId })).session.sessionId).toBe(used);
});

test("a session says that it restarted if it replaced one that had turns, until it is cleared", async () => {
  const restart = async (sessionId: string) => {
    await memory.table.expire(sessionId);
    return (await memory.orchestrator.startSession({ sessionId })).restarted;
  };
  expect(await restart(await newSession(memory.orchestrator))).toBe(false);

  const sessionId = await newSession(memory.orchestrator, { turns: [{ content: "Hello" }] });
  expect([await restart(sessionId), await restart(sessionId)]).toEqual([true, true]);
  expect((await memory.orchestrator.clearSession({ sessionId })).restarted).toBe(false);
});
