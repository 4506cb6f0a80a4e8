import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contentsOf, newSession, numberedTurns, useStack } from "../support/index.js";

describe("context", () => {
  const memory = useStack({ proxy: true });

  test("of a new session is empty", async () => {
    const session = await memory.orchestrator.startSession();

    expect(await memory.orchestrator.context({ sessionId: session.sessionId })).toEqual({
      session,
      strayResults: [],
      summary: null,
      turns: [],
      omittedTurns: 0,
      estimatedTokens: 0,
    });
  });

  test.each([{}, { maxTurns: null }])("with %j holds the newest ten turns", async (args) => {
    const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(12) });
    await memory.stack.idle();

    expect((await memory.orchestrator.context({ sessionId, ...args })).turns).toMatchObject(
      numberedTurns(10, 3),
    );
  });

  test("of a stable session is its own window, unless the reader names a window or a size", async () => {
    const turns = numberedTurns(31).map((turn) => ({ ...turn, stableWindow: {} }));
    const customerId = "stable-reader";
    const sessionId = await newSession(memory.orchestrator, { customerId, turns });
    const readers = [
      (args) => memory.orchestrator.context({ sessionId, ...args }),
      (args) => memory.orchestrator.loadContext({ sessionId, ...args }),
      (args) => memory.orchestrator.resume({ customerId, ...args }),
    ];

    for (const read of readers) {
      expect(await read({})).toMatchObject({ turns: numberedTurns(31), omittedTurns: 0 });
      for (const args of [{ maxTurns: 10 }, { maxTokens: 5000 }, { window: "SLIDING" }]) {
        expect(await read(args)).toMatchObject({ turns: numberedTurns(10, 22), omittedTurns: 21 });
      }
    }
  });

  test("of a sliding session that becomes stable keeps the turns that it showed, until its first step", async () => {
    const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(18) });
    await memory.stack.idle();
    const { turnCount: covered } = await memory.orchestrator.summarizeSession({ sessionId });
    const append = async (number) => {
      const [turn] = numberedTurns(1, number);
      await memory.orchestrator.appendTurn({ ...turn, sessionId, stableWindow: { maxTurns: 8 } });
      await memory.stack.idle();
      return memory.orchestrator.context({ sessionId });
    };

    expect(covered).toBe(15);
    expect(await append(19)).toMatchObject({ turns: numberedTurns(14, 6), omittedTurns: 0 });
    expect(await append(20)).toMatchObject({ turns: numberedTurns(15, 6), omittedTurns: 0 });
    await append(21);
    await append(22);
    await append(23);
    const { summary, turns, omittedTurns } = await append(24);
    expect([summary.turnCount > covered, summary.turnCount + turns.length, omittedTurns]).toEqual([
      true,
      24,
      0,
    ]);
  });

  test("fits any maxTokens by dropping its oldest turns, and says how many", async () => {
    const turns = [20, 400, 3, 150, 60].flatMap((length, index) => ({
      content: (index % 2 === 0 ? "word " : "漫画").repeat(length),
    }));
    const sessionId = await newSession(memory.orchestrator, { turns });
    const whole = await memory.orchestrator.context({ sessionId });
    const within = (maxTokens: number) => memory.orchestrator.context({ sessionId, maxTokens });

    expect(await within(whole.estimatedTokens)).toEqual(whole);
    expect((await within(whole.estimatedTokens - 1)).turns).toEqual(whole.turns.slice(1));
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: whole.estimatedTokens }), async (maxTokens) => {
        const context = await within(maxTokens);
        expect(context.estimatedTokens).toBeLessThanOrEqual(maxTokens);
        expect(context.turns).toEqual(whole.turns.slice(context.omittedTurns));
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  test("with a customerId loads that customer's session or a guest's, and never another's", async () => {
    const load = async (owner?: string) =>
      memory.orchestrator.context({
        sessionId: await newSession(memory.orchestrator, { customerId: owner }),
        customerId: "ann",
      });

    expect(await load("ann")).toMatchObject({ session: { customerId: "ann" } });
    expect(await load()).toMatchObject({ session: { customerId: null } });
    await expect(load("bob")).rejects.toMatchObject({ errorType: "SessionIdConflict" });
  });

  test.each([undefined, true])("reads consistently only if asked (%s)", async (consistent) => {
    const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(1) });
    const { calls } = await memory.proxy.record(() => memory.orchestrator.context({ sessionId, consistent }));

    expect(calls.map(({ request }) => request.ConsistentRead === true)).toEqual(
      Array(2).fill(consistent === true),
    );
  });

  test("reads again, consistently, when a new session has not reached the replica", async () => {
    const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(1) });
    const stale = memory.proxy.rewrite({ action: "Query" }, () => ({ Items: [], Count: 0, ScannedCount: 0 }));
    const { result, calls } = await memory.proxy.record(() => memory.orchestrator.context({ sessionId }));

    expect(stale.hits).toHaveLength(1);
    expect(calls[1].request.ConsistentRead).toBe(true);
    expect(contentsOf(result.turns)).toEqual(["turn 1"]);
  });
});
