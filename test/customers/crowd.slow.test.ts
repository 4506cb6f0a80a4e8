import { expect, test } from "vitest";
import { presenceKey } from "../../model/presence.js";
import { sortableTime } from "../../model/turn-id.js";
import { waiting } from "../handoffs/helpers.js";
import { putAll } from "../privacy/support.js";
import { useStack } from "../support/index.js";

const memory = useStack({ proxy: true });

test("with 3,000 waiting and 1,000 agents, a poll reads half a unit from keys that sessions share", async () => {
  const { sessionId } = await waiting(memory, { reason: "A long reason. ".repeat(20) });
  const meta = await memory.table.get(sessionId);
  const customers = Array.from({ length: 3005 }, (_, at) => ({
    ...meta,
    pk: `SESSION#copy-${at}`,
    session_id: `copy-${at}`,
    handoff_rank: `0_${sortableTime(at)}_${meta.handoff.id}`,
    // These stay in the index for a while, and are ahead of nobody.
    ...(at < 5 && { ttl: 1 }),
  }));
  const agents = Array.from({ length: 1000 }, (_, at) => ({
    ...presenceKey(`agent-${at}`),
    agent_id: `agent-${at}`,
    agent_name: `Agent ${at}`,
    available: true,
    ttl: meta.ttl,
  }));
  await putAll(memory, [...customers, ...agents]);
  await waiting(memory);
  await memory.agent.setPresence({ available: true });
  await memory.stack.idle();

  for (const [at, position] of [
    [5, 1],
    [104, 100],
    [105, 101],
    [3004, 101],
  ]) {
    const { result, calls } = await memory.proxy.bill(() =>
      memory.orchestrator.updates({ sessionId: `copy-${at}` }),
    );
    expect(result).toMatchObject({ position, agentsOnline: 1001 });
    const shared = calls.filter(({ request }) => !JSON.stringify(request).includes(`SESSION#copy-${at}`));
    expect(shared.map(({ readUnits }) => readUnits)).toEqual([0.5]);
  }
});
