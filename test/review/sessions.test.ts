import { describe, expect, test } from "vitest";
import { metaKey } from "../../model/keys.js";
import { appendAll, newSession, uniqueId, useStack } from "../support/index.js";
import { allListed, answered, REPLY, rowOf, seed, seededItems } from "./support.js";

const memory = useStack();

const FLAGGED = { flagged: true };
const iso = (time: number) => new Date(time).toISOString();

describe("sessions", () => {
  test("every page size gives the live sessions of a period once each, newest first, ties included", async () => {
    const start = Date.now() - 3_600_000;
    const now = Math.floor(Date.now() / 1000);
    const sessions = Array.from({ length: 24 }, (_, index) => ({
      id: `seeded.${index}`,
      at: start + Math.floor(index / 3),
      ttl: now + (index % 5 === 0 ? -5 : 600),
    }));
    await seed(
      memory,
      sessions.flatMap(({ id, at, ttl }) => seededItems(id, at, ttl)),
    );
    const wanted = sessions.filter(({ at, ttl }) => ttl > now && at >= start + 1 && at < start + 7).reverse();

    for (const limit of [1, 4, 100]) {
      const rows = await allListed(memory, { since: iso(start + 1), until: iso(start + 7), limit });
      expect(rows.map((row) => row.createdAt)).toEqual(wanted.map(({ at }) => iso(at)));
      expect(rows.map((row) => row.sessionId).sort()).toEqual(wanted.map(({ id }) => id).sort());
    }
  });

  test("a row has the customer's first text, on one line and cut between characters", async () => {
    const turns = [
      { role: "SYSTEM", content: "Be brief." },
      { role: "ASSISTANT", content: "Hello!" },
      { role: "USER", content: `Two\nlines ${"👨‍👩‍👧".repeat(900)}` },
    ];
    const sessionId = await newSession(memory.orchestrator, { customerId: "aiko", turns });
    expect(await rowOf(memory, sessionId)).toMatchObject({
      customerId: "aiko",
      status: "BOT",
      turnCount: 3,
      firstMessage: `Two lines ${"👨‍👩‍👧".repeat(16)}…`,
      flags: [],
      flagged: false,
    });
  });

  test.each([
    [{ since: iso(2000), until: iso(1000) }, "since must not be after until"],
    [{ limit: 101 }, "limit"],
    [{ nextToken: "made up" }, "nextToken"],
    [{ nextToken: "1767225600000.0.s", flagged: true }, "nextToken"],
    [{ nextToken: "1767225600000.0.s", until: iso(1000) }, "nextToken"],
  ])("%j is refused", async (args, cause) => {
    await expect(memory.supervisor.sessions(args)).rejects.toThrow(cause);
  });
});

describe("flags", () => {
  test("a thumbs-down flags its turn until it is reviewed, and only a new one brings it back", async () => {
    const { sessionId, reply, annotate } = await answered(memory);
    await annotate({ vote: "up" });
    expect(await rowOf(memory, sessionId, FLAGGED)).toBeUndefined();
    await annotate({ vote: "down" });
    expect((await rowOf(memory, sessionId, FLAGGED)).flags).toMatchObject([
      { reason: "THUMBS_DOWN", turnId: reply.id, reviewed: false },
    ]);

    expect(await memory.supervisor.markReviewed({ sessionId })).toMatchObject({
      flagged: false,
      flags: [{ reviewed: true }],
      reviewedBy: expect.any(String),
    });
    await annotate({ vote: "down" });
    expect(await rowOf(memory, sessionId, FLAGGED)).toBeUndefined();

    await memory.orchestrator.blockTurns({ sessionId, responseIds: ["m"] });
    expect((await rowOf(memory, sessionId, FLAGGED)).flags).toMatchObject([
      { reason: "GUARDRAIL", reviewed: false },
      { reason: "THUMBS_DOWN", reviewed: true },
    ]);
  });

  test("a review leaves open a flag that its supervisor had not seen", async () => {
    const { sessionId, annotate } = await answered(memory);
    await annotate({ vote: "down" });
    const [{ flaggedAt }] = (await rowOf(memory, sessionId)).flags;
    await memory.orchestrator.blockTurns({ sessionId, responseIds: ["m"] });
    expect(await memory.supervisor.markReviewed({ sessionId, flaggedAt })).toMatchObject({ flagged: true });
  });

  test.each([{ vote: "up" }, { vote: null }, null])("%j withdraws a thumbs-down", async (annotations) => {
    const { sessionId, annotate } = await answered(memory);
    await annotate({ vote: "down" });
    await annotate(annotations);
    expect(await rowOf(memory, sessionId, FLAGGED)).toBeUndefined();
  });

  test.each([true, false])(
    "a guardrail's stop is one flag (its message is blocked too: %s)",
    async (both) => {
      const sessionId = await newSession(memory.orchestrator, { turns: [{ responseId: "m", role: "USER" }] });
      if (both) await memory.orchestrator.blockTurns({ sessionId, responseIds: ["m"] });
      const stopped = { responseId: REPLY, role: "ASSISTANT", replyTo: "m", blocked: true };
      const events = await appendAll(memory.orchestrator, sessionId, [stopped, stopped]);
      expect(events).toMatchObject([
        { duplicate: false, turnCount: 2 },
        { duplicate: true, turnCount: 2 },
      ]);
      expect((await rowOf(memory, sessionId, FLAGGED)).flags).toMatchObject([{ reason: "GUARDRAIL" }]);
    },
  );

  test("a session from before the index is listed only as flagged", async () => {
    const { sessionId, annotate } = await answered(memory);
    const { client, name: TableName } = memory.table;
    await client.update({ TableName, Key: metaKey(sessionId), UpdateExpression: "REMOVE listed" });
    await annotate({ vote: "down" });
    expect(await rowOf(memory, sessionId)).toBeUndefined();
    expect(await rowOf(memory, sessionId, FLAGGED)).toMatchObject({ firstMessage: "Pluto?" });
  });

  test("a clear takes the flags with the turns, and the session stays listed", async () => {
    const { sessionId, annotate } = await answered(memory);
    await annotate({ vote: "down" });
    await memory.orchestrator.clearSession({ sessionId });
    expect(await rowOf(memory, sessionId, FLAGGED)).toBeUndefined();
    expect(await rowOf(memory, sessionId)).toMatchObject({ flags: [], firstMessage: null });
  });
});

describe("a customer's list", () => {
  test("has a status, and the latest text that the customer may see", async () => {
    const customerId = uniqueId();
    const { sessionId } = await answered(memory, { customerId, answer: "In stock." });
    await appendAll(memory.orchestrator, sessionId, [
      { role: "ASSISTANT", content: "secret", superseded: true },
      { role: "ASSISTANT", content: "secret", withheld: true },
      { role: "TOOL", content: "secret", toolCallId: "call" },
      { role: "SYSTEM", content: "secret" },
    ]);
    await memory.orchestrator.requestHandoff({ sessionId, reason: "secret" });
    expect((await memory.orchestrator.customerSessions({ customerId })).items).toMatchObject([
      { sessionId, status: "WAITING", preview: "In stock." },
    ]);
  });
});
