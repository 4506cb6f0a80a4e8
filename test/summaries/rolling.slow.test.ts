import { describe, expect, test, vi } from "vitest";
import { Pool } from "../../local/lambda/pool.js";
import { allTurns, appendAll, newSession, numberedTurns, useStack } from "../support/index.js";
import { converse, orderTurns, summaryCovering, summaryOf } from "./support.js";

const memory = useStack({ proxy: true });

const SUMMARY_WRITE = { action: "PutItem", sk: "SUMMARY#" };

async function sessionWith(turns: object[]) {
  const sessionId = await newSession(memory.orchestrator);
  const ids = await converse(memory, sessionId, turns);
  await memory.stack.idle();
  return { sessionId, ids };
}

async function append(sessionId: string, turns: object[]) {
  const events = await appendAll(memory.orchestrator, sessionId, turns);
  await memory.stack.idle();
  return events;
}

const readsFromFirstTurn = ({ request }) =>
  /^TURN#\d+#$/.test(request.ExpressionAttributeValues?.[":from"]?.S);

const lateTurn = { content: "My coupon is LATE-9001.", createdAt: "2020-01-01T00:00:00Z" };

describe("rolling", () => {
  test("writes one summary per five turns, through all but the newest three, and never writes META", async () => {
    const { result, calls } = await memory.proxy.record(() => sessionWith(numberedTurns(19)));
    const { sessionId, ids } = result;

    const stored = await memory.table.items(sessionId, "SUMMARY#");
    expect(stored.map((item) => item.through_turn_id)).toEqual([ids[14], ids[9], ids[4]]);
    expect(calls.filter(({ action, sk }) => action === "PutItem" && sk.startsWith("SUMMARY#"))).toHaveLength(
      3,
    );
    expect(calls.filter(({ action, sk }) => action === "UpdateItem" && sk === "META")).toHaveLength(19);
    const context = await memory.orchestrator.context({ sessionId, consistent: true });
    expect(context).toMatchObject({ omittedTurns: 0, summary: { turnCount: 15, throughTurnId: ids[14] } });
    expect(context.summary?.text).toMatch(/^Excerpts:\nUser: turn 1\nAssistant: turn 2\n/);
  });

  test("summarizeSession works now, is safe to repeat, and gives null for a short session", async () => {
    const { sessionId, ids } = await sessionWith(numberedTurns(3));
    expect(await memory.orchestrator.summarizeSession({ sessionId })).toBeNull();

    await append(sessionId, numberedTurns(2, 4));
    const summary = await memory.orchestrator.summarizeSession({ sessionId });
    expect(summary).toMatchObject({ throughTurnId: ids[1], turnCount: 2 });
    expect(await memory.orchestrator.summarizeSession({ sessionId })).toEqual(summary);
    await expect(memory.orchestrator.summarizeSession({ sessionId: "nobody" })).rejects.toMatchObject({
      errorType: "SessionNotFound",
    });
  });

  test("a run makes the same calls, and reads no more turns, however long the session is", async () => {
    const { sessionId } = await sessionWith(orderTurns(17));
    const run = async (turn: number) => {
      const { calls } = await memory.proxy.bill(() => append(sessionId, orderTurns(1, turn)));
      return {
        actions: calls.map(({ action }) => action),
        most: Math.max(...calls.map((c) => c.readUnits ?? 0)),
      };
    };
    const early = await run(18);
    await append(sessionId, orderTurns(134, 19));
    const late = await run(153);
    expect(late.actions).toEqual(early.actions);
    expect(late.most).toBeLessThanOrEqual(2);

    const head = await memory.proxy.bill(() => memory.orchestrator.context({ sessionId, consistent: true }));
    expect(Buffer.byteLength(head.result.summary!.text)).toBeGreaterThan(1900);
    expect(head.calls[0].readUnits).toBe(1);
  });

  test("an append succeeds when the summariser cannot be called, and the next run catches up", async () => {
    const { sessionId } = await sessionWith(numberedTurns(7));
    const invoke = vi.spyOn(Pool.prototype, "invoke").mockRejectedValue(new Error("Lambda is down"));
    await append(sessionId, numberedTurns(1, 8)).finally(() => invoke.mockRestore());
    expect(await summaryOf(memory, sessionId)).toBeNull();

    await append(sessionId, numberedTurns(5, 9));
    expect(await summaryOf(memory, sessionId)).toMatchObject({ turnCount: 10 });
  });
});

describe("runs that race", () => {
  test("a slow run does not move the summary backwards", async () => {
    const { sessionId } = await sessionWith(orderTurns(7));
    const slow = memory.proxy.hold(SUMMARY_WRITE);
    await appendAll(memory.orchestrator, sessionId, orderTurns(1, 8));
    await slow.reached;
    await appendAll(memory.orchestrator, sessionId, orderTurns(5, 9));
    const newer = await summaryCovering(memory, sessionId, 10);

    slow.release();
    await memory.stack.idle();
    expect(await summaryOf(memory, sessionId)).toEqual(newer);
    expect(newer.text).toContain("ORD-1001");
  });

  test("a burst of concurrent appends leaves no hole", async () => {
    const sessionId = await newSession(memory.orchestrator);
    await Promise.all(
      numberedTurns(60).map((turn) => memory.orchestrator.appendTurn({ sessionId, ...turn })),
    );
    await memory.stack.idle();

    const ids = (await allTurns(memory.orchestrator, sessionId)).map(({ id }) => id);
    const { summary, omittedTurns } = await memory.orchestrator.context({ sessionId, consistent: true });
    expect(summary?.turnCount).toBe(ids.indexOf(summary!.throughTurnId) + 1);
    expect(omittedTurns).toBe(0);
  });

  test("a run takes back its summary if the session was erased meanwhile", async () => {
    const { sessionId } = await sessionWith(orderTurns(7));
    const slow = memory.proxy.hold(SUMMARY_WRITE);
    await appendAll(memory.orchestrator, sessionId, orderTurns(1, 8));
    await slow.reached;
    await memory.table.set(sessionId, "META", "erased_at", Date.now());

    slow.release();
    await memory.stack.idle();
    expect(await memory.table.items(sessionId, "SUMMARY#")).toEqual([]);
  });
});

describe("a late turn", () => {
  test("behind the summary is folded in at once, and the summary ends where it did", async () => {
    const { sessionId, ids } = await sessionWith(numberedTurns(9));
    await append(sessionId, [lateTurn]);
    expect(await summaryOf(memory, sessionId)).toMatchObject({
      throughTurnId: ids[4],
      turnCount: 6,
      text: expect.stringContaining("LATE-9001"),
    });
  });

  test("a few turns back is folded in from the summary before it, without a rebuild", async () => {
    const { sessionId, ids } = await sessionWith(orderTurns(38));
    const { createdAt } = (await allTurns(memory.orchestrator, sessionId))[27];
    const { calls } = await memory.proxy.record(() => append(sessionId, [{ ...lateTurn, createdAt }]));

    expect(calls.filter(readsFromFirstTurn)).toEqual([]);
    expect(await summaryOf(memory, sessionId)).toMatchObject({
      throughTurnId: ids[34],
      turnCount: 36,
      text: expect.stringContaining("LATE-9001"),
    });
  });

  test("starts no summary", async () => {
    const { sessionId } = await sessionWith(numberedTurns(5));
    await append(sessionId, [lateTurn]);
    expect(await summaryOf(memory, sessionId)).toBeNull();
  });

  test("that lands while a run is writing is found by that run", async () => {
    const { sessionId } = await sessionWith(numberedTurns(7));
    const slow = memory.proxy.hold(SUMMARY_WRITE);
    await appendAll(memory.orchestrator, sessionId, numberedTurns(1, 8));
    await slow.reached;
    const itsOwnRun = memory.proxy.hold({ action: "Query" }, "after");
    await appendAll(memory.orchestrator, sessionId, [lateTurn]);
    await itsOwnRun.reached;

    itsOwnRun.release();
    slow.release();
    expect((await summaryCovering(memory, sessionId, 6)).text).toContain("LATE-9001");
  });

  test("is not looked for again and again when the count is one too high", async () => {
    const { sessionId } = await sessionWith(numberedTurns(8));
    await memory.table.set(sessionId, "META", "turn_count", 9);
    const rebuilds = async (turns: object[]) => {
      const { calls } = await memory.proxy.record(() => append(sessionId, turns));
      return calls.filter(readsFromFirstTurn);
    };
    expect(await rebuilds(numberedTurns(4, 9))).toHaveLength(1);
    expect(await rebuilds(numberedTurns(5, 13))).toHaveLength(0);
    expect(await summaryOf(memory, sessionId)).toMatchObject({ turnCount: 14 });
  });
});

describe("putSummary", () => {
  const text = "Aiko wants a refund. She does not want that now.";

  test("is stored as given, and later runs build on it, as does a rebuild", async () => {
    const { sessionId, ids } = await sessionWith(orderTurns(9));
    const put = await memory.orchestrator.putSummary({ sessionId, text, throughTurnId: ids[6] });
    expect(put).toMatchObject({ text, throughTurnId: ids[6], turnCount: 7 });
    expect(await summaryOf(memory, sessionId)).toEqual(put);

    await converse(memory, sessionId, orderTurns(9, 10));
    expect((await summaryOf(memory, sessionId))?.text).toMatch(`Excerpts:\nSummary: ${text}\n`);
    expect((await summaryOf(memory, sessionId))?.text).toContain("ORD-1008");

    await append(sessionId, [lateTurn]);
    expect((await summaryOf(memory, sessionId))?.text).toMatch(new RegExp(`${text}\nUser: .*LATE-9001`));
  });

  test("replaces a summary through the same turn, and takes the longest text", async () => {
    const { sessionId, ids } = await sessionWith(orderTurns(8));
    const longest = "漫画。".repeat(21845) + "終";
    await memory.orchestrator.putSummary({ sessionId, text: longest, throughTurnId: ids[4] });
    expect(await summaryOf(memory, sessionId)).toMatchObject({ text: longest, turnCount: 5 });

    await converse(memory, sessionId, orderTurns(5, 9));
    expect((await summaryOf(memory, sessionId))?.text).toMatch(/Summary: 漫画。[^]*ORD-1010/);
  });

  test("behind the rolling summary is carried forward, and never moves it back", async () => {
    const { sessionId, ids } = await sessionWith(orderTurns(13));
    await memory.orchestrator.putSummary({ sessionId, text, throughTurnId: ids[2] });
    await memory.orchestrator.putSummary({ sessionId, text: "An older view.", throughTurnId: ids[0] });
    expect(await summaryOf(memory, sessionId)).toMatchObject({
      throughTurnId: ids[9],
      turnCount: 10,
      text: expect.stringContaining(text),
    });
  });

  test("is not lost to a run that had already started", async () => {
    const { sessionId, ids } = await sessionWith(orderTurns(12));
    const slow = memory.proxy.hold(SUMMARY_WRITE);
    await appendAll(memory.orchestrator, sessionId, orderTurns(1, 13));
    await slow.reached;
    await memory.orchestrator.putSummary({ sessionId, text, throughTurnId: ids[6] });

    slow.release();
    await memory.stack.idle();
    expect(await summaryOf(memory, sessionId)).toMatchObject({
      turnCount: 10,
      text: expect.stringContaining(text),
    });
  });

  test.each([
    ["text", { text: " \n" }],
    ["text", { text: "\u3000" }],
    ["text", { text: "x".repeat(65537) }],
    ["throughTurnId", { throughTurnId: "turn-1" }],
    ["throughTurnId", { throughTurnId: "9999999999999-00000-00000000" }],
    ["throughTurnId", { throughTurnId: "0000000000000-00000-00000000" }],
  ])("refuses a bad %s, and writes nothing (%#)", async (field, change) => {
    const { sessionId, ids } = await sessionWith(numberedTurns(1));
    await expect(
      memory.orchestrator.putSummary({ sessionId, text, throughTurnId: ids[0], ...change }),
    ).rejects.toMatchObject({ errorType: "InvalidInput", message: expect.stringMatching(`^${field} `) });
    expect(await memory.table.items(sessionId, "SUMMARY#")).toEqual([]);
  });
});
