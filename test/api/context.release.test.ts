import { describe, expect, test } from "vitest";
import { allTurns, newSession, numberedTurns, useStack } from "../support/index.js";

describe("turns that fill DynamoDB's 1 MB page", () => {
  const memory = useStack({ environment: { GZIP_ABOVE_BYTES: "1000000" } });

  test("are paged by turns, and counted as omitted by context", async () => {
    const turns = numberedTurns(24).map((turn) => ({ ...turn, content: turn.content.padEnd(65_536, "x") }));
    const sessionId = await newSession(memory.orchestrator, { turns });
    await memory.stack.idle();
    const context = await memory.orchestrator.context({ sessionId, maxTurns: 100 });
    const kept = context.turns.length;

    expect(kept).toBeGreaterThan(10);
    expect(kept).toBeLessThan(24);
    expect(context.turns).toMatchObject(turns.slice(-kept));
    expect(context.omittedTurns).toBe(Math.max(0, 24 - kept - (context.summary?.turnCount ?? 0)));
    expect(await allTurns(memory.orchestrator, sessionId)).toMatchObject(turns);
  });
});
