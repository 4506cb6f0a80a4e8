import { expect, test } from "vitest";
import { seedQueue } from "../../cli/demo/seed.js";
import { waiting } from "../../cli/demo/waiting.js";
import { MemoryClient } from "../../client/index.js";
import { useStack } from "../support/index.js";

const memory = useStack();

test("the demo fills the queue once: a restart brings back nothing that was resolved or erased", async () => {
  const seed = () => seedQueue(new MemoryClient({ outputs: memory.outputs }));
  await seed();
  const { items } = await memory.agent.handoffs();
  expect(items.map(({ reason }) => reason)).toEqual(waiting.map(({ reason }) => reason));

  const [{ sessionId, handoffId }, erased, left] = items;
  await memory.supervisor.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });
  await memory.privacy.eraseSession({ sessionId: erased.sessionId });
  await seed();

  expect((await memory.agent.handoffs()).items).toEqual([left]);
  expect(await memory.agent.session({ sessionId: left.sessionId })).toMatchObject({
    turnCount: waiting[2].turns.length,
  });
});
