import { expect, test } from "vitest";
import { allTurns, appendAll, contentsOf, newSession, numberedTurns, useStack } from "../support/index.js";

const memory = useStack();

const inMinutes = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString();

test("a page holds 50 turns unless told otherwise", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(51) });
  const { items, nextToken } = await memory.orchestrator.turns({ sessionId });

  expect(items).toMatchObject(numberedTurns(50));
  expect(await memory.orchestrator.turns({ sessionId, nextToken })).toMatchObject({
    items: [{ content: "turn 51" }],
    nextToken: null,
  });
});

test.each([
  { after: 2, newestFirst: false, expected: [3, 4, 5] },
  { after: 2, newestFirst: true, expected: [5, 4, 3] },
  { after: 5, newestFirst: false, expected: [] },
  { after: 1, role: "USER", expected: [3, 5] },
])("after is a lower bound: %j", async ({ after, expected, ...args }) => {
  const sessionId = await newSession(memory.orchestrator);
  const events = await appendAll(memory.orchestrator, sessionId, numberedTurns(5));

  for (const limit of [1, 2, 100]) {
    const turns = await allTurns(memory.orchestrator, sessionId, {
      ...args,
      limit,
      after: events[after - 1].turn?.id,
    });
    expect(contentsOf(turns)).toEqual(expected.map((number) => `turn ${number}`));
  }
});

test("turn finds a turn by its response id, and is null for one that is not stored", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const [, { turn }] = await appendAll(memory.orchestrator, sessionId, numberedTurns(2));

  expect(await memory.orchestrator.turn({ sessionId, responseId: "r2" })).toEqual(turn);
  expect(await memory.orchestrator.turn({ sessionId, responseId: "R2" })).toBeNull();
});

test("a late turn takes its place by time, in whatever zone that is written", async () => {
  const sessionId = await newSession(memory.orchestrator, {
    turns: [
      { content: "fourth" },
      { content: "third", createdAt: "2024-05-01T01:00:00Z" },
      { content: "second", createdAt: "2024-05-01T09:30:00.250+09:00" },
      { content: "first", createdAt: "1999-01-01T00:00:00Z" },
    ],
  });
  const turns = await allTurns(memory.orchestrator, sessionId);

  expect(contentsOf(turns)).toEqual(["first", "second", "third", "fourth"]);
  expect(turns[1].createdAt).toBe("2024-05-01T00:30:00.250Z");
});

test("a turn dated slightly ahead is stored as now, so the next one still follows it", async () => {
  const sessionId = await newSession(memory.orchestrator, {
    turns: [{ content: "fast clock", createdAt: inMinutes(4) }, { content: "next" }],
  });
  const turns = await allTurns(memory.orchestrator, sessionId);

  expect(contentsOf(turns)).toEqual(["fast clock", "next"]);
  expect(Date.parse(turns[1].createdAt)).toBeLessThanOrEqual(Date.now());
});
