import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { useStack } from "../support/index.js";
import { queuePages, waiting } from "./helpers.js";

describe("order", () => {
  const memory = useStack();

  test("is by priority, then by age, and a requeue keeps its place", async () => {
    const handoffs = [];
    for (const priority of [0, 5, 0, 9, 5]) handoffs.push(await waiting(memory, { priority }));
    const [low1, mid1, low2, top, mid2] = handoffs.map(({ sessionId }) => sessionId);
    expect(await queuePages(memory.agent, { limit: 2 })).toEqual([[top, mid1], [mid2, low1], [low2]]);

    await memory.agent.claimHandoff({ sessionId: mid1 });
    await memory.orchestrator.releaseHandoff({ ...handoffs[3], outcome: "ABANDONED" });
    expect(await queuePages(memory.agent)).toEqual([[mid2, low1, low2]]);
    expect(await queuePages(memory.agent, { status: "CLAIMED" })).toEqual([[mid1]]);

    await memory.agent.releaseHandoff({ ...handoffs[1], outcome: "REQUEUE" });
    expect(await queuePages(memory.agent)).toEqual([[mid1, mid2, low1, low2]]);
  });

  test.each([{ limit: 0 }, { limit: 101 }, { nextToken: "junk" }])("%o is refused by name", async (args) => {
    await expect(memory.agent.handoffs(args)).rejects.toMatchObject({
      errorType: "InvalidInput",
      message: expect.stringContaining(Object.keys(args)[0]),
    });
  });
});

describe("sessions that are gone", () => {
  const memory = useStack();

  test("leave the queue, and 1,200 of them do not hide the live ones behind", async () => {
    const expired = await waiting(memory, { priority: 9 });
    await memory.table.expire(expired.sessionId);
    const meta = await memory.table.get(expired.sessionId);
    for (let batch = 0; batch < 48; batch++) {
      const copies = Array.from({ length: 25 }, () => {
        const id = randomUUID();
        const handoff_rank = meta?.handoff_rank.replace(expired.handoffId, id);
        return { PutRequest: { Item: { ...meta, pk: `SESSION#${id}`, session_id: id, handoff_rank } } };
      });
      await memory.table.client.batchWrite({ RequestItems: { [memory.table.name]: copies } });
    }
    await memory.privacy.eraseSession({ sessionId: (await waiting(memory, { priority: 9 })).sessionId });

    const live = [];
    for (const priority of [3, 2, 1]) live.push((await waiting(memory, { priority })).sessionId);
    expect(await queuePages(memory.agent, { limit: 2 })).toEqual([live.slice(0, 2), live.slice(2)]);
  });
});
