import { describe, expect, test } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { mentions, metricLines, tracesOf } from "../privacy/support.js";
import { appendAll, newSession, numberedTurns, uniqueId, useStack } from "../support/index.js";
import { all, PATIENT } from "../client/support.js";
import { amend, availableAgent, claimed, CONFLICT, eventsOf, lapse, queuePages, waiting } from "./helpers.js";

const memory = useStack({ proxy: true, environment: { HANDOFF_TIMEOUT_SECONDS: "600" } });
const UNAUTHORIZED = { errorType: "Unauthorized" };

describe("presence", () => {
  test("is available or away, and lapses without a heartbeat", async () => {
    const [, away, gone] = await Promise.all(["Ai", "Bo", "Cy"].map((name) => availableAgent(memory, name)));
    await away.caller.setPresence({ available: false });
    await lapse(memory, gone.agentId);

    const listed = (await memory.agent.agents({})).map(({ agentName, available }) => [agentName, available]);
    expect(Object.fromEntries(listed)).toEqual({ Ai: true, Bo: false });
  });

  test("costs a write unit a heartbeat, and at most 4 read units to count 200 agents", async () => {
    await memory.supervisor.setPresence({ available: true });
    const beat = await memory.proxy.bill(() => memory.supervisor.setPresence({ available: true }));
    const [item] = (await memory.table.scan()).filter(({ agent_id }) => agent_id === beat.result.agentId);
    const agentIds = Array.from({ length: 200 }, () => crypto.randomUUID());
    for (const agent_id of agentIds) {
      const Item = { ...item, agent_id, sk: `AGENT#${agent_id}`, available: false };
      await memory.table.client.put({ TableName: memory.table.name, Item });
    }
    const count = await memory.proxy.bill(() => memory.agent.agents({}));

    expect(count.result.length).toBeGreaterThan(200);
    expect([beat.writeUnits, count.readUnits]).toEqual([1, 4]);
  });
});

describe("a transfer", () => {
  test("passes the claim to an available agent, who is told, and is safe to repeat", async () => {
    const ids = await claimed(memory);
    const { sessionId } = ids;
    const { caller, agentId } = await availableAgent(memory, "Bo");
    const desk = await caller.onHandoff({ sessionId });
    const from = (await memory.agent.session({ sessionId })).handoff.agentName;

    await memory.agent.transferHandoff({ ...ids, agentId });
    await caller.setPresence({ available: false });
    const again = await memory.agent.transferHandoff({ ...ids, agentId });

    expect(again).toMatchObject({ status: "CLAIMED", agentId, agentName: "Bo", transferredBy: from });
    await expect.poll(() => desk.events[0]).toEqual(again);
    const reply = { sessionId, responseId: "a1", content: "Hello" };
    await expect(memory.agent.reply(reply)).rejects.toMatchObject(CONFLICT);
    expect((await caller.reply(reply)).turn.author).toBe("Bo");
  });

  test("is refused to one who is away, gone or unknown, and by an agent who does not hold it", async () => {
    const ids = await claimed(memory);
    const [here, away, gone] = await Promise.all(
      ["Ai", "Bo", "Cy"].map((name) => availableAgent(memory, name)),
    );
    await away.caller.setPresence({ available: false });
    await lapse(memory, gone.agentId);
    const before = await memory.table.get(ids.sessionId);

    for (const agentId of [away.agentId, gone.agentId, "nobody"]) {
      await expect(memory.agent.transferHandoff({ ...ids, agentId })).rejects.toMatchObject(CONFLICT);
    }
    await expect(here.caller.transferHandoff({ ...ids, agentId: here.agentId })).rejects.toMatchObject(
      CONFLICT,
    );
    expect(await memory.table.get(ids.sessionId)).toEqual(before);
  });

  test.each([0, 1, 2])(
    "that races a claim and a timeout leaves one winner (%i goes first)",
    async (first) => {
      const ids = await waiting(memory);
      const { sessionId } = ids;
      await amend(memory, sessionId, { requested_at: Date.now() - 601_000 });
      const { agentId } = await availableAgent(memory, "Bo");
      const moves = [
        () => memory.agent.claimHandoff({ sessionId }),
        () => memory.supervisor.transferHandoff({ ...ids, agentId }),
        () => memory.runSchedules(),
      ];
      const racers = [];
      for (const move of moves) {
        const hold = memory.proxy.hold({ action: "UpdateItem", sk: "META", where: mentions(sessionId) });
        racers.push({ hold, outcome: move().catch((error) => error) });
        await hold.reached;
      }
      const outcomes = [];
      for (const index of [first, ...[0, 1, 2].filter((other) => other !== first)]) {
        racers[index].hold.release();
        outcomes[index] = await racers[index].outcome;
      }

      const winner = [{ transferredBy: null, status: "CLAIMED" }, { agentId }, { outcome: "TIMED_OUT" }][
        first
      ];
      expect((await memory.orchestrator.session({ sessionId })).handoff).toMatchObject(winner);
      for (const loser of [0, 1].filter((index) => index !== first))
        expect(outcomes[loser]).toMatchObject(CONFLICT);
      expect(eventsOf(memory, sessionId)).toHaveLength(2);
    },
  );
});

describe("a second request", () => {
  test("raises the priority and the place in line, and never lowers them", async () => {
    const [ahead, raised] = [await waiting(memory, { priority: 8 }), await waiting(memory)];
    const ask = (priority: number) =>
      memory.orchestrator.requestHandoff({ ...raised, reason: "Other", priority });
    await ask(9);
    expect(await ask(1)).toMatchObject({ ...raised, priority: 9, reason: "Refund" });
    expect((await queuePages(memory.agent)).flat().slice(0, 2)).toEqual([raised.sessionId, ahead.sessionId]);
  });

  test("that loses a race to a claim still raises it, and the claim stands", async () => {
    const { sessionId } = await waiting(memory);
    const hold = memory.proxy.hold({ action: "UpdateItem", sk: "META", where: mentions(sessionId) });
    const raise = memory.orchestrator.requestHandoff({ sessionId, reason: "Refund", priority: 5 });
    await hold.reached;
    await memory.agent.claimHandoff({ sessionId });
    hold.release();
    expect(await raise).toMatchObject({ status: "CLAIMED", priority: 5 });
  });
});

test("closed handoffs are for supervisors: those of live sessions, newest first, with its times", async () => {
  const [older, expired, reopened, newer] = await Promise.all([1, 2, 3, 4].map(() => claimed(memory)));
  const now = Date.now();
  await amend(memory, newer.sessionId, { requested_at: now - 9_000_000, claimed_at: now - 7_000_000 });
  for (const ids of [older, expired, reopened, newer]) {
    await memory.agent.releaseHandoff({ ...ids, outcome: "RESOLVED" });
  }
  await memory.table.expire(expired.sessionId);
  await memory.orchestrator.requestHandoff({ ...reopened, reason: "Again" });

  const pages = await queuePages(memory.supervisor, { status: "CLOSED", limit: 1 });
  expect(pages.flat().slice(0, 3)).toEqual([newer.sessionId, reopened.sessionId, older.sessionId]);
  const [latest] = (await memory.supervisor.handoffs({ status: "CLOSED" })).items;
  expect(latest).toMatchObject({ outcome: "RESOLVED", agentName: expect.any(String), waitSeconds: 2000 });
  expect(latest.handlingSeconds).toBe(Math.round((Date.parse(latest.closedAt) - now) / 1000) + 7000);
  await expect
    .poll(() => metricLines(memory, "handoff_handling_seconds").map((line) => line.handoff_handling_seconds))
    .toContain(latest.handlingSeconds);
  for (const caller of [memory.agent, memory.orchestrator]) {
    await expect(caller.handoffs({ status: "CLOSED" })).rejects.toMatchObject(UNAUTHORIZED);
  }
});

describe("a note", () => {
  test("keeps its order whatever its id, is stored once, and is exported", async () => {
    const { sessionId } = await claimed(memory, { turns: numberedTurns(1) });
    const ids = ["表紙", "n1", "n10", "n1 "];
    for (const noteId of ids) await memory.agent.addNote({ sessionId, noteId, text: `About ${noteId}` });
    await memory.agent.addNote({ sessionId, noteId: "n1", text: "About n1" });
    const other = memory.agent.addNote({ sessionId, noteId: "n1", text: "Something else" });
    await expect(other).rejects.toMatchObject({ errorType: "ResponseIdConflict" });

    const notes = await memory.supervisor.notes({ sessionId });
    expect(notes.map(({ noteId }) => noteId)).toEqual(ids);
    const [exported] = (await memory.privacy.exportSession({ sessionId })).items;
    expect(exported.notes).toEqual(expect.arrayContaining(notes));
    expect(exported.turns[0].createdAt < notes[0].createdAt).toBe(true);
  });

  test.each([" \n", "x".repeat(2001)])("that is blank or too long is refused (%#)", async (text) => {
    const note = memory.supervisor.addNote({
      sessionId: await newSession(memory.orchestrator),
      noteId: "n",
      text,
    });
    await expect(note).rejects.toMatchObject({
      errorType: "InvalidInput",
      message: expect.stringMatching(/^text/),
    });
  });

  test("reaches nothing that an orchestrator can read", async () => {
    const marker = uniqueId("marker");
    const client = new MemoryClient({
      outputs: memory.outputs,
      deadlineMs: PATIENT,
      metrics: () => undefined,
    });
    const ids = await claimed(memory, { customerId: "noted", turns: numberedTurns(12) });
    const { sessionId } = ids;
    const chat = await client.open({ sessionId, customerId: "noted" });
    await memory.agent.addNote({ sessionId, noteId: "n", text: marker });
    await memory.agent.releaseHandoff({ ...ids, outcome: "RETURN_TO_BOT" });
    const exchange = await chat.begin({ messageId: "last", text: "Anything else?" });

    const watched = [];
    for await (const turn of chat.watch()) if (watched.push(turn) === 13) break;
    const seen = [
      watched,
      exchange.toConverse(),
      await client.summarizeSession({ sessionId }),
      await client.resume({ customerId: "noted" }),
      await all(client.turns({ sessionId })),
      await chat.updates(),
      await chat.recall(marker),
      memory.events,
      memory.logs,
    ];
    expect(await tracesOf(memory, marker)).toHaveLength(1);
    expect(JSON.stringify(seen)).not.toContain(marker);
  });

  test("is for an agent only while the session is handed off", async () => {
    const ids = await claimed(memory);
    const { sessionId } = ids;
    const [agents, supervisors] = [
      await memory.agent.onNote({ sessionId }),
      await memory.supervisor.onNote({ sessionId }),
    ];
    await memory.supervisor.addNote({ sessionId, noteId: "during", text: "During" });
    await expect.poll(() => agents.events).toHaveLength(1);
    await memory.agent.releaseHandoff({ ...ids, outcome: "RESOLVED" });
    await memory.supervisor.addNote({ sessionId, noteId: "after", text: "After" });

    await expect.poll(() => supervisors.events).toHaveLength(2);
    expect(agents.events).toMatchObject([{ text: "During" }]);
    await expect(memory.agent.notes({ sessionId })).rejects.toMatchObject(UNAUTHORIZED);
    await expect(memory.agent.addNote({ sessionId, noteId: "x", text: "x" })).rejects.toMatchObject(
      UNAUTHORIZED,
    );
  });

  test.each([
    ["a redaction", (sessionId) => memory.privacy.redactNote({ sessionId, noteId: "n" })],
    ["a clear", (sessionId) => memory.orchestrator.clearSession({ sessionId })],
    ["an expiry", (sessionId) => memory.table.expire(sessionId).then(() => memory.stack.sweepExpired())],
    ["an erasure", (sessionId) => memory.privacy.eraseSession({ sessionId })],
  ])("is gone after %s", async (_, remove) => {
    const text = uniqueId("marker");
    const { sessionId } = await claimed(memory);
    await memory.agent.addNote({ sessionId, noteId: "n", text });
    await remove(sessionId);
    expect(await tracesOf(memory, text)).toEqual([]);
  });

  test("does not come back with a retry after its redaction", async () => {
    const { sessionId } = await claimed(memory);
    await appendAll(memory.orchestrator, sessionId, [{ content: "Hello" }]);
    await memory.agent.addNote({ sessionId, noteId: "n", text: "Card 4111" });
    await memory.supervisor.redactNote({ sessionId, noteId: "n" });
    const retried = await memory.agent.addNote({ sessionId, noteId: "n", text: "Card 4111" });
    expect(retried).toMatchObject({ text: null, redacted: true });
  });
});
