import { expect, test } from "vitest";
import { newSession, numberedTurns, useStack } from "../support/index.js";
import { converse, summaryOf } from "./support.js";

const memory = useStack({ proxy: true });

test("writes one summary per five turns, through all but the newest three", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const ids = await converse(memory, sessionId, numberedTurns(19));

  const stored = await memory.table.items(sessionId, "SUMMARY#");
  expect(stored.map((item) => item.through_turn_id)).toEqual([ids[14], ids[9], ids[4]]);
  expect((await summaryOf(memory, sessionId))?.text).toMatch(/^Excerpts:\nUser: turn 1\nAssistant: turn 2\n/);
  expect(await memory.orchestrator.summarizeSession({ sessionId })).toMatchObject({ turnCount: 16 });
  const given = { text: "Mine.", throughTurnId: ids[17] };
  expect(await memory.orchestrator.putSummary({ sessionId, ...given })).toMatchObject({
    ...given,
    turnCount: 18,
  });
});
