import { expect, test } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { holdSweeps, mentions, metricLines, QUICK_SETTLE, tracesOf } from "../privacy/support.js";
import { uniqueId, useStack } from "../support/index.js";
import { claimed, CONFLICT, waiting } from "./helpers.js";

const memory = useStack({ proxy: true, environment: QUICK_SETTLE });

async function resolved(session: object = {}) {
  const ids = await claimed(memory, session);
  await memory.agent.releaseHandoff({ ...ids, outcome: "RESOLVED" });
  return ids;
}

async function again(sessionId: string, reason = "Again") {
  const { handoffId } = await memory.orchestrator.requestHandoff({ sessionId, reason });
  await memory.supervisor.releaseHandoff({ sessionId, handoffId, outcome: "RETURN_TO_BOT" });
  return { sessionId, handoffId };
}

const listed = async (sessionId: string) =>
  (await memory.privacy.closedHandoffs({})).items.filter((each) => each.sessionId === sessionId);
const exported = async (sessionId: string) => (await memory.privacy.exportSession({ sessionId })).items[0];
const asks = async (sessionId: string) => (await memory.orchestrator.updates({ sessionId })).asksForRating;
const recordWrite = (sessionId: string) => ({
  action: "PutItem",
  where: (call) => mentions(sessionId)(call) && mentions("HANDOFF#")(call),
});

test("every handoff is listed and exported, through a sign-in and a clear, until its id starts a new session", async () => {
  const first = await resolved();
  const { sessionId } = first;
  const second = await again(sessionId);
  const customerId = uniqueId("customer");
  await memory.orchestrator.updateSession({ sessionId, customerId });
  await memory.orchestrator.clearSession({ sessionId });

  const both = [
    { ...second, customerId, reason: "Again", agentName: null, closedBy: "Supervisor" },
    { ...first, customerId, reason: "Refund", agentName: "Agent 1", closedBy: "Agent 1" },
  ];
  expect(await listed(sessionId)).toMatchObject(both);
  expect((await exported(sessionId)).handoffs).toMatchObject(both.toReversed());
  const page = await memory.supervisor.closedHandoffs({ sessionId, limit: 1 });
  expect(page.items).toMatchObject([second]);
  const rest = await memory.supervisor.closedHandoffs({ sessionId, nextToken: page.nextToken });
  expect(rest).toMatchObject({ items: [first], nextToken: null });
  const { closedAt } = page.items[0];
  expect((await memory.privacy.closedHandoffs({ since: closedAt })).items).toMatchObject([second]);
  expect((await memory.privacy.closedHandoffs({ until: closedAt })).items[0]).toMatchObject(first);
  expect(await asks(sessionId)).toBe(false);

  await memory.table.expire(sessionId);
  await memory.orchestrator.startSession({ sessionId });
  expect(await listed(sessionId)).toEqual([]);
  await expect.poll(() => memory.table.items(sessionId, "HANDOFF#")).toEqual([]);
});

test.each([
  ["the schedule", () => memory.runSchedules()],
  ["the next handoff", (sessionId) => memory.orchestrator.requestHandoff({ sessionId, reason: "Again" })],
])("a close stands when its record cannot be written, and %s writes it", async (_, next) => {
  const ids = await claimed(memory);
  memory.proxy.failBefore(recordWrite(ids.sessionId));
  await memory.agent.releaseHandoff({ ...ids, outcome: "RESOLVED" });
  expect(await listed(ids.sessionId)).toEqual([]);
  await next(ids.sessionId);
  expect(await listed(ids.sessionId)).toMatchObject([ids]);
});

test("a rating is taken once, is counted once, and flags its session if it is low", async () => {
  const [low, fair] = await Promise.all([resolved(), resolved()]);
  expect(await asks(low.sessionId)).toBe(true);
  const rating = { ...low, rating: 2, comment: " Slow " };
  const answers = await Promise.all([1, 2].map(() => memory.orchestrator.rateHandoff(rating)));
  for (const answer of answers) expect(answer).toMatchObject({ rating: 2, ratingComment: "Slow" });
  await expect(memory.orchestrator.rateHandoff({ ...rating, rating: 5 })).rejects.toMatchObject(CONFLICT);
  expect(await asks(low.sessionId)).toBe(false);

  await again(fair.sessionId);
  await memory.orchestrator.rateHandoff({ ...fair, rating: 3 });
  expect(await asks(fair.sessionId), "the later handoff is still unrated").toBe(true);
  await expect
    .poll(() => metricLines(memory, "handoff_rating").map((line) => line.handoff_rating))
    .toEqual([2, 3]);
  expect((await memory.supervisor.sessions({ flagged: true })).items).toMatchObject([
    { sessionId: low.sessionId, flags: [{ reason: "LOW_RATING", handoffId: low.handoffId }] },
  ]);
});

test("a rating is refused unless it is in range, the owner's, and of a handoff that a person closed", async () => {
  const [ids, open, left] = await Promise.all([
    resolved({ customerId: "aiko" }),
    claimed(memory),
    waiting(memory),
  ]);
  await memory.orchestrator.releaseHandoff({ ...left, outcome: "ABANDONED" });
  expect(await asks(left.sessionId)).toBe(false);
  for (const [args, errorType] of [
    [{ rating: 0 }, "InvalidInput"],
    [{ rating: 6 }, "InvalidInput"],
    [{ comment: "x".repeat(1001) }, "InvalidInput"],
    [{ customerId: "kenji" }, "SessionIdConflict"],
    [{ asGuest: true }, "SessionIdConflict"],
    [{ handoffId: open.handoffId }, "HandoffConflict"],
    [open, "HandoffConflict"],
    [left, "HandoffConflict"],
  ] as const) {
    await expect(memory.orchestrator.rateHandoff({ ...ids, rating: 5, ...args })).rejects.toMatchObject({
      errorType,
    });
  }
  expect(await listed(ids.sessionId)).toMatchObject([{ rating: null }]);
});

test("the client masks a comment", async () => {
  const { sessionId, handoffId } = await resolved();
  const redact = (text: string) => text.replace(/\d{4}/g, "####");
  const chat = await new MemoryClient({ outputs: memory.outputs, metrics: false, redact }).open({
    sessionId,
  });
  await chat.rateHandoff({ handoffId, rating: 5, comment: "My PIN is 1234" });
  expect(await listed(sessionId)).toMatchObject([{ ratingComment: "My PIN is ####" }]);
});

test.each([
  [
    "a redaction",
    (sessionId) => memory.privacy.redactSession({ sessionId, parts: ["RATING_COMMENT"] }),
    [1, 1],
  ],
  ["a clear", (sessionId) => memory.orchestrator.clearSession({ sessionId }), [1, 1]],
  ["an erasure", (sessionId) => memory.privacy.eraseSession({ sessionId }), []],
])("after %s a comment is nowhere, even if it is sent again", async (_, remove, ratingsLeft) => {
  const marker = uniqueId("marker");
  const first = await resolved();
  const { sessionId } = first;
  const ratings = [first, await again(sessionId)].map((ids) => ({ ...ids, rating: 1, comment: marker }));
  for (const rating of ratings) await memory.orchestrator.rateHandoff(rating);
  expect(await tracesOf(memory, marker)).toHaveLength(2);

  await remove(sessionId);
  await expect(memory.orchestrator.rateHandoff(ratings[1])).rejects.toThrow();
  expect(await tracesOf(memory, marker)).toEqual([]);
  const index = await memory.table.client.scan({ TableName: memory.table.name, IndexName: "GSI2-handoffs" });
  const rows = await listed(sessionId);
  const file = rows.length > 0 && (await exported(sessionId));
  expect(JSON.stringify([index.Items, rows, file, memory.events, memory.logs])).not.toContain(marker);
  expect(rows.map(({ rating }) => rating)).toEqual(ratingsLeft);
});

test("redacting the reason reaches earlier handoffs, and a record that is being written, but no later one", async () => {
  const marker = uniqueId("marker");
  const { sessionId } = await resolved();
  await again(sessionId, marker);
  const { handoffId } = await memory.orchestrator.requestHandoff({ sessionId, reason: marker });
  const sweeps = holdSweeps(memory);
  const hold = memory.proxy.hold(recordWrite(sessionId));
  const closing = memory.supervisor.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });
  await hold.reached;
  await memory.privacy.redactSession({ sessionId, parts: ["HANDOFF_REASON"] });
  hold.release();
  await closing;
  expect(await tracesOf(memory, marker)).toHaveLength(1);
  await again(sessionId, "Later");
  sweeps.release();
  await expect.poll(() => tracesOf(memory, marker)).toEqual([]);
  expect((await listed(sessionId)).map(({ reason }) => reason)).toEqual(["Later", null, null, null]);
});
