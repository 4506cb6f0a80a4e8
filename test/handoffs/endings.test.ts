import { expect, test } from "vitest";
import { newSession, useStack } from "../support/index.js";

const memory = useStack();

test("a session says how its last five handoffs ended, until it is cleared", async () => {
  const { orchestrator, agent } = memory;
  const sessionId = await newSession(orchestrator);
  const outcomes = async () =>
    (await orchestrator.session({ sessionId })).handoffEndings.map(({ outcome }) => outcome);
  const given = ["ABANDONED", "RESOLVED", "RETURN_TO_BOT", "RESOLVED", "RESOLVED", "RETURN_TO_BOT"];
  for (const [at, outcome] of given.entries()) {
    const { handoffId } = await orchestrator.requestHandoff({ sessionId, reason: "Refund" });
    await agent.claimHandoff({ sessionId });
    if (at === 2) {
      await agent.releaseHandoff({ sessionId, handoffId, outcome: "REQUEUE" });
      await agent.claimHandoff({ sessionId });
      expect(await outcomes()).toEqual(given.slice(0, 2));
    }
    await agent.releaseHandoff({ sessionId, handoffId, outcome });
  }
  expect(await outcomes()).toEqual(given.slice(1));
  await orchestrator.clearSession({ sessionId });
  expect(await outcomes()).toEqual([]);
});
