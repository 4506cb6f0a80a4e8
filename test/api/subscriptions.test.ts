import { expect, onTestFinished, test } from "vitest";
import { appendAll, newSession, numberedTurns, useStack } from "../support/index.js";

const memory = useStack({ proxy: true });

async function watch(sessionId: string) {
  const subscription = await memory.orchestrator.onTurn({ sessionId });
  onTestFinished(subscription.close);
  return subscription;
}

test("each subscriber gets the turns of its own session, as their writer saw them", async () => {
  const sessionId = await newSession(memory.orchestrator, { sessionId: "watched" });
  const subscribers = [await watch(sessionId), await watch(sessionId)];
  await newSession(memory.orchestrator, { sessionId: "Watched", turns: numberedTurns(1) });
  const events = await appendAll(memory.orchestrator, sessionId, numberedTurns(2));

  for (const subscriber of subscribers) expect(await subscriber.received(2)).toEqual(events);
});

test("a retry is published as a duplicate, and a refusal or a failure not at all", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(1) });
  const subscriber = await watch(sessionId);
  const append = (turn: object) => appendAll(memory.orchestrator, sessionId, [turn]);

  await expect(append({ responseId: "r1", content: "other" })).rejects.toMatchObject({
    errorType: "ResponseIdConflict",
  });
  memory.proxy.failBefore({ action: "PutItem" });
  await expect(append({ content: "lost" })).rejects.toMatchObject({ errorType: "Unavailable" });
  await append(numberedTurns(1)[0]);

  expect(await subscriber.received(1)).toMatchObject([{ duplicate: true, turn: { content: "turn 1" } }]);
});

test("a writer that selects only sessionId still tells subscribers that there is news", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const subscriber = await watch(sessionId);
  await memory.orchestrator.request(
    "mutation ($input: AppendTurnInput!) { appendTurn(input: $input) { sessionId } }",
    {
      input: { sessionId, ...numberedTurns(1)[0] },
    },
  );

  expect(await subscriber.received(1)).toMatchObject([{ sessionId, turn: null, turnCount: null }]);
});
