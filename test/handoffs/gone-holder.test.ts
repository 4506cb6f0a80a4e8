import { expect, test } from "vitest";
import { overdueAs } from "../../model/handoff-times.js";
import { mentions } from "../privacy/support.js";
import { useStack } from "../support/index.js";
import { amend, availableAgent, eventsOf, lapse, waiting } from "./helpers.js";

const memory = useStack({ proxy: true });

test.each([
  ["has sent nothing for two minutes", 120, undefined, false, "REQUEUE"],
  ["claimed under two minutes ago", 119, undefined, false, undefined],
  ["replied under two minutes ago", 900, 119, false, undefined],
  ["is silent, with a console open", 900, undefined, true, undefined],
])("a claim whose holder %s", (_, claimedAgo, repliedAgo, isHolderPresent, outcome) => {
  const now = 1_800_000_000_000;
  const session = { ttl: now / 1000 + 3600, replied_at: repliedAgo && now - repliedAgo * 1000 };
  const handoff = { status: "CLAIMED", requested_at: 1, claimed_at: now - claimedAgo * 1000 };
  expect(overdueAs(session, handoff as never, { timeoutSeconds: 60, isHolderPresent }, now)).toBe(outcome);
});

/** A claim from three minutes ago, by an agent of its own. */
async function oldClaim(changes: object = {}) {
  const [ids, holder] = await Promise.all([waiting(memory), availableAgent(memory, "Bo")]);
  await holder.caller.claimHandoff({ sessionId: ids.sessionId });
  await amend(memory, ids.sessionId, { claimed_at: Date.now() - 180_000, ...changes });
  const handoff = async () => (await memory.orchestrator.session({ sessionId: ids.sessionId })).handoff;
  return { ...ids, ...holder, handoff };
}

test("the schedule requeues only the claims of those who are gone, and only its own Region's", async () => {
  const [gone, away, foreign] = await Promise.all([
    oldClaim(),
    oldClaim(),
    oldClaim({ region: "eu-west-3" }),
  ]);
  await away.caller.setPresence({ available: false });
  for (const { agentId } of [gone, foreign]) await lapse(memory, agentId);
  const { requestedAt } = await gone.handoff();
  const desk = await memory.supervisor.onHandoff({ sessionId: gone.sessionId });
  await memory.runSchedules();

  expect(await gone.handoff()).toMatchObject({ status: "WAITING", agentId: null, requestedAt });
  expect(eventsOf(memory, gone.sessionId).at(-1)?.type).toBe("HandoffRequeued");
  await expect.poll(() => desk.events).toMatchObject([{ status: "WAITING", outcome: "REQUEUE" }]);
  for (const kept of [away, foreign]) expect(await kept.handoff()).toMatchObject({ status: "CLAIMED" });
});

test.each([
  ["a heartbeat", "GetItem", ({ caller }) => caller.setPresence({ available: true })],
  [
    "a reply",
    "UpdateItem",
    ({ caller, sessionId }) => caller.reply({ sessionId, responseId: "a", content: "Hi" }),
  ],
])("%s during the schedule's run keeps the claim", async (_, action, comeBack) => {
  const claim = await oldClaim();
  await lapse(memory, claim.agentId);
  const hold = memory.proxy.hold({ action, sk: "META", where: mentions(claim.sessionId) });
  const run = memory.runSchedules();
  await hold.reached;
  await comeBack(claim);
  hold.release();
  await run;
  expect(await claim.handoff()).toMatchObject({ status: "CLAIMED", agentId: claim.agentId });
});

test("after a failover, the Region that takes the claim watches over it", async () => {
  const [{ sessionId }, { caller, agentId }] = await Promise.all([
    waiting(memory),
    availableAgent(memory, "Bo"),
  ]);
  await amend(memory, sessionId, { region: "eu-west-3" });
  await caller.claimHandoff({ sessionId });
  await amend(memory, sessionId, { claimed_at: Date.now() - 180_000 });
  await lapse(memory, agentId);
  await memory.runSchedules();
  expect(await memory.orchestrator.session({ sessionId })).toMatchObject({ status: "WAITING" });
});
