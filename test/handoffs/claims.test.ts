import { describe, expect, test } from "vitest";
import { allTurns, appendAll, contentsOf, newSession, useStack } from "../support/index.js";
import { amend, claimed, CONFLICT, waiting } from "./helpers.js";

const memory = useStack({ proxy: true });
const MINUTE = 60_000;

const backdateClaim = (sessionId: string, milliseconds: number) =>
  amend(memory, sessionId, { claimed_at: Date.now() - milliseconds });

describe("requesting", () => {
  test("20 copies of a request open one handoff", async () => {
    const sessionId = await newSession(memory.orchestrator);
    const request = () => memory.orchestrator.requestHandoff({ sessionId, reason: "Refund" });
    const handoffs = await Promise.all(Array.from({ length: 20 }, request));
    expect(new Set(handoffs.map(({ handoffId }) => handoffId)).size).toBe(1);
    expect(handoffs[0]).toMatchObject({ status: "WAITING", priority: 0, reason: "Refund", agentId: null });
  });

  test.each([
    ["priority", { priority: 10 }],
    ["priority", { priority: -1 }],
    ["reason", { reason: "x".repeat(4097) }],
  ])("a bad %s is refused by name", async (field, args) => {
    const sessionId = await newSession(memory.orchestrator);
    await expect(
      memory.orchestrator.requestHandoff({ sessionId, reason: "?", ...args }),
    ).rejects.toMatchObject({
      errorType: "InvalidInput",
      message: expect.stringContaining(field),
    });
    expect(await memory.orchestrator.session({ sessionId })).toMatchObject({ status: "BOT", handoff: null });
  });

  test("a move that no subscriber could match is refused before it writes", async () => {
    const { sessionId, handoffId } = await claimed(memory);
    const before = await memory.table.items(sessionId);
    for (const [caller, field] of [
      [memory.orchestrator, `requestHandoff(sessionId: $id, reason: "?") { status }`],
      [memory.supervisor, `claimHandoff(sessionId: $id) { status }`],
      [
        memory.agent,
        `releaseHandoff(sessionId: $id, handoffId: "${handoffId}", outcome: RESOLVED) { status }`,
      ],
      [memory.agent, `reply(input: {sessionId: $id, responseId: "a", content: "Hi"}) { turnCount }`],
    ] as const) {
      const { errors } = await caller.request(`mutation ($id: ID!) { ${field} }`, { id: sessionId });
      expect(errors).toMatchObject([{ errorType: "InvalidInput" }]);
    }
    expect(await memory.table.items(sessionId)).toEqual(before);
  });
});

describe("claiming", () => {
  test("of 20 racing claims one wins, and only the winner's retry succeeds", async () => {
    const { sessionId } = await waiting(memory);
    const agents = await Promise.all(
      Array.from({ length: 20 }, (_, n) => memory.user(`racer${n}`, ["agents"])),
    );
    const race = async () =>
      Promise.all(
        agents.map((agent) =>
          agent.claimHandoff({ sessionId }).then(
            ({ status }) => status,
            ({ errorType }) => errorType,
          ),
        ),
      );
    const outcomes = await race();
    expect(outcomes.toSorted()).toEqual(["CLAIMED", ...Array(19).fill("HandoffConflict")]);
    expect(await race()).toEqual(outcomes);
  });

  test("a claim whose reply was lost can be sent again", async () => {
    const { sessionId } = await waiting(memory);
    memory.proxy.failAfter({ action: "UpdateItem", sk: "META" });
    await expect(memory.agent.claimHandoff({ sessionId })).rejects.toMatchObject({
      errorType: "Unavailable",
    });
    expect(await memory.agent.claimHandoff({ sessionId })).toMatchObject({
      status: "CLAIMED",
      agentName: "Agent 1",
    });
  });

  test("a session with the bot cannot be claimed", async () => {
    const sessionId = await newSession(memory.orchestrator);
    await expect(memory.agent.claimHandoff({ sessionId })).rejects.toMatchObject(CONFLICT);
  });

  test("another agent can take a claim after 15 idle minutes, and not before", async () => {
    const { sessionId } = await claimed(memory);
    await backdateClaim(sessionId, 14 * MINUTE);
    await expect(memory.agent2.claimHandoff({ sessionId })).rejects.toMatchObject(CONFLICT);
    await backdateClaim(sessionId, 16 * MINUTE);
    expect(await memory.agent2.claimHandoff({ sessionId })).toMatchObject({ agentName: "Agent 2" });
    await expect(memory.agent.reply({ sessionId, responseId: "a", content: "Hi" })).rejects.toMatchObject(
      CONFLICT,
    );
  });

  test("a reply keeps an old claim, even one that lands while the claim is being taken", async () => {
    const { sessionId } = await claimed(memory);
    await backdateClaim(sessionId, 16 * MINUTE);
    const held = memory.proxy.hold({ action: "UpdateItem", sk: "META" });
    const takeover = memory.agent2.claimHandoff({ sessionId });
    await held.reached;
    await memory.agent.reply({ sessionId, responseId: "a", content: "Still here" });
    held.release();
    await expect(takeover).rejects.toMatchObject(CONFLICT);
    await expect(memory.agent2.claimHandoff({ sessionId })).rejects.toMatchObject(CONFLICT);
  });

  test("a supervisor can take any claim", async () => {
    const { sessionId, handoffId } = await claimed(memory);
    expect(await memory.supervisor.claimHandoff({ sessionId })).toMatchObject({
      handoffId,
      agentName: "Supervisor",
    });
  });
});

describe("who may speak", () => {
  test("only the holder can reply, and a retry is not doubled", async () => {
    const { sessionId } = await waiting(memory);
    const reply = { sessionId, responseId: "a", content: "Hello" };
    await expect(memory.agent.reply(reply)).rejects.toMatchObject(CONFLICT);
    await memory.agent.claimHandoff({ sessionId });
    await expect(memory.agent2.reply(reply)).rejects.toMatchObject(CONFLICT);
    await expect(memory.supervisor.reply(reply)).rejects.toMatchObject(CONFLICT);

    expect(await memory.agent.reply(reply)).toMatchObject({ turn: { role: "AGENT", author: "Agent 1" } });
    expect(await memory.agent.reply(reply)).toMatchObject({ duplicate: true, turnCount: 1 });
  });

  test("an agent whose name could not be an author replies under their username", async () => {
    const agent = await memory.user("long-name", ["agents"], "n".repeat(200));
    const { sessionId } = await waiting(memory);
    await agent.claimHandoff({ sessionId });
    expect((await agent.reply({ sessionId, responseId: "a", content: "Hi" })).turn?.author).toBe("long-name");
  });

  test("the bot speaks until the claim, then waits; the customer never has to", async () => {
    const { sessionId, handoffId } = await waiting(memory);
    const holdOn = { responseId: "b1", role: "ASSISTANT", content: "Hold on" };
    const again = { responseId: "b2", role: "ASSISTANT", content: "Anything else?" };
    await appendAll(memory.orchestrator, sessionId, [holdOn]);
    await memory.agent.claimHandoff({ sessionId });

    const before = await memory.table.items(sessionId);
    await expect(appendAll(memory.orchestrator, sessionId, [again])).rejects.toMatchObject({
      errorType: "HandedOff",
    });
    expect(await memory.table.items(sessionId)).toEqual(before);
    expect(await appendAll(memory.orchestrator, sessionId, [holdOn, { content: "Hello?" }])).toMatchObject([
      { duplicate: true },
      { duplicate: false, status: "CLAIMED" },
    ]);

    await memory.agent.reply({ sessionId, responseId: "a", content: "Refunded" });
    await memory.agent.releaseHandoff({ sessionId, handoffId, outcome: "RETURN_TO_BOT" });
    await appendAll(memory.orchestrator, sessionId, [again]);
    const { turns, session } = await memory.orchestrator.context({ sessionId });
    expect(contentsOf(turns)).toEqual(["Hold on", "Hello?", "Refunded", "Anything else?"]);
    expect(session).toMatchObject({ status: "BOT", handoff: { status: "CLOSED", outcome: "RETURN_TO_BOT" } });
  });

  test("a bot turn that was in flight or queued before the claim still lands", async () => {
    const { sessionId } = await waiting(memory);
    const createdAt = new Date(Date.now() - MINUTE).toISOString();
    const inFlight = { responseId: "b1", role: "ASSISTANT", content: "in flight" };
    memory.proxy.failBefore({ action: "PutItem" });
    await expect(appendAll(memory.orchestrator, sessionId, [inFlight])).rejects.toMatchObject({
      errorType: "Unavailable",
    });
    await memory.agent.claimHandoff({ sessionId });

    await appendAll(memory.orchestrator, sessionId, [
      inFlight,
      { role: "ASSISTANT", content: "queued", createdAt },
    ]);
    expect(contentsOf(await allTurns(memory.agent, sessionId))).toEqual(["queued", "in flight"]);
  });
});

describe("releasing", () => {
  test("a repeated release succeeds, but never closes a newer handoff", async () => {
    const release = { ...(await claimed(memory)), outcome: "RESOLVED" };
    const { sessionId } = release;
    const closed = await memory.agent.releaseHandoff(release);
    expect(await memory.agent.releaseHandoff(release)).toEqual(closed);
    await expect(memory.agent2.releaseHandoff(release)).rejects.toMatchObject(CONFLICT);

    await memory.orchestrator.requestHandoff({ sessionId, reason: "Again" });
    const newer = await memory.agent.claimHandoff({ sessionId });
    await expect(memory.agent.releaseHandoff(release)).rejects.toMatchObject(CONFLICT);
    expect((await memory.agent.session({ sessionId })).handoff).toEqual(newer);
  });

  test("a repeated requeue does not undo the next agent's claim", async () => {
    const requeue = { ...(await claimed(memory)), outcome: "REQUEUE" };
    expect(await memory.agent.releaseHandoff(requeue)).toMatchObject({ status: "WAITING", agentId: null });
    expect(await memory.agent.releaseHandoff(requeue)).toMatchObject({ status: "WAITING" });
    await memory.agent2.claimHandoff({ sessionId: requeue.sessionId });
    await expect(memory.agent.releaseHandoff(requeue)).rejects.toMatchObject(CONFLICT);
  });

  test.each([
    ["agent2", "RESOLVED", "HandoffConflict"],
    ["orchestrator", "RESOLVED", "Unauthorized"],
    ["orchestrator", "REQUEUE", "Unauthorized"],
    ["orchestrator", "ABANDONED", "CLOSED"],
    ["supervisor", "RESOLVED", "CLOSED"],
  ] as const)("%s releasing another's claim as %s gives %s", async (caller, outcome, expected) => {
    const result = await memory[caller].releaseHandoff({ ...(await claimed(memory)), outcome }).then(
      ({ status }) => status,
      ({ errorType }) => errorType,
    );
    expect(result).toBe(expected);
  });
});

test("every move on an expired session is SessionExpired", async () => {
  const { sessionId, handoffId } = await claimed(memory);
  await memory.table.expire(sessionId);
  for (const move of [
    () => memory.orchestrator.requestHandoff({ sessionId, reason: "?" }),
    () => memory.supervisor.claimHandoff({ sessionId }),
    () => memory.agent.reply({ sessionId, responseId: "a", content: "Hi" }),
    () => memory.agent.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" }),
  ]) {
    await expect(move()).rejects.toMatchObject({ errorType: "SessionExpired" });
  }
});

test("an append or a reply does not write to the handoff index", async () => {
  const { sessionId } = await claimed(memory);
  // The claim has the places in line rewritten in the background.
  await memory.stack.idle();
  const append = await memory.proxy.bill(() =>
    appendAll(memory.orchestrator, sessionId, [{ content: "Hi" }]),
  );
  const reply = await memory.proxy.bill(() =>
    memory.agent.reply({ sessionId, responseId: "a", content: "Hi" }),
  );
  expect([append.writeUnits, reply.writeUnits]).toEqual([3, 3]);
});
