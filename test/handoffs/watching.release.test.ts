import { expect, onTestFinished, test } from "vitest";
import { appendAll, newSession, type Subscription, useStack } from "../support/index.js";

const memory = useStack();

async function open<Event>(subscribing: Promise<Subscription<Event>>) {
  const subscription = await subscribing;
  onTestFinished(() => {
    subscription.close();
  });
  return subscription;
}

test("each of 200 subscribers gets its own session's turns and no others", async () => {
  const sessionIds = await Promise.all(Array.from({ length: 200 }, () => newSession(memory.orchestrator)));
  const watchers = await Promise.all(
    sessionIds.map((sessionId) => open(memory.orchestrator.onTurn({ sessionId }))),
  );
  // By the time that the second round arrives, anything misdelivered in the first would have too.
  for (const round of ["first", "second"]) {
    await Promise.all(
      sessionIds.map((id) => appendAll(memory.orchestrator, id, [{ content: `${round} ${id}` }])),
    );
  }
  for (const [index, watcher] of watchers.entries()) {
    const contents = (await watcher.received(2)).map(({ turn }) => turn?.content);
    expect(contents).toEqual([`first ${sessionIds[index]}`, `second ${sessionIds[index]}`]);
  }
});
