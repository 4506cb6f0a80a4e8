import { expect, test, vi } from "vitest";
import { Pool } from "../../local/lambda/pool.js";
import { appendAll, newSession, numberedTurns, useStack } from "../support/index.js";

const memory = useStack();

test("no Lambda runs on an ordinary append or load, and one does for a large turn", async () => {
  const { orchestrator, stack } = memory;
  const customerId = "ann";
  const sessionId = await newSession(orchestrator, { customerId });
  const invoke = vi.spyOn(Pool.prototype, "invoke");
  // The stream's consumer is off the request's path. It hears of appends only with `customerChat`.
  const calls = () => invoke.mock.calls.filter(([event]) => !event.includes("aws:dynamodb"));

  await appendAll(orchestrator, sessionId, [
    ...numberedTurns(6),
    { content: "x".repeat(4000) },
    ...numberedTurns(1),
  ]);
  await orchestrator.context({ sessionId });
  await orchestrator.loadContext({ sessionId });
  await orchestrator.resume({ customerId });
  await orchestrator.turns({ sessionId });
  await orchestrator.turn({ sessionId, responseId: "r1" });
  await stack.idle();
  expect(calls()).toEqual([]);

  await appendAll(orchestrator, sessionId, [{ content: "x".repeat(5000) }]);
  expect(calls()).not.toEqual([]);
});
