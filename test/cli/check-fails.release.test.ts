import { expect, test } from "vitest";
import { useStack } from "../support/index.js";
import { type Answer, inFrontOf, refusal } from "./front.js";
import { check, withoutPrivacy } from "./support.js";

const memory = useStack({ environment: { SETTLE_SECONDS: "1" } });

/** The stack's own reply, with some of the field's values replaced. A refusal stays one. */
const altered = (field: string, values: object): Record<string, Answer> => ({
  async [field](forward) {
    const reply = await forward();
    return reply.errors ? reply : { data: { [field]: { ...reply.data[field], ...values } } };
  },
});

const stillStored = () => ({ data: { exportSession: { items: [{}] } } });

const loadingFirst: Answer = async (forward, { input }) => {
  const reply = await forward();
  if (input.responseId === "check-together") reply.data.loadContext_1.turns.pop();
  return reply;
};

const withoutLaterPages: Answer = async (forward) => ({
  data: { turns: { ...(await forward()).data.turns, nextToken: null } },
});

test.each<[string, string, Record<string, Answer>]>([
  ["conversation", "Unauthorized", { startSession: refusal("Unauthorized") }],
  ["conversation", "Unavailable", { appendTurn: refusal("Unavailable") }],
  ["conversation", "not seen as a duplicate", altered("appendTurn", { duplicate: false })],
  ["conversation", "does not hold the turns", altered("context", { turns: [] })],
  ["recall", "did not find", altered("searchTurns", { matchIds: [] })],
  ["append-and-load", "ran before the append", { appendTurn: loadingFirst }],
  ["exchange", "was not stored", altered("saveReply", { saved: "QUEUED" })],
  ["handoff", "do not show the handoff", altered("updates", { status: "BOT" })],
  ["handoff", "that the handoff closed", altered("updates", { outcome: null })],
  ["customer", "Unauthorized", altered("customerToken", { token: "mmc1_forged" })],
  ["attachment", "did not come back", { attachmentUrls: () => ({ data: { attachmentUrls: [] } }) }],
  ["rewind", "still holds the turn", { rewindSession: () => ({ data: { rewindSession: {} } }) }],
  ["paging", "each turn once", { turns: withoutLaterPages }],
  ["summary", "Unavailable", { summarizeSession: refusal("Unavailable") }],
  ["summary", "No summary was made", altered("summarizeSession", { text: "" })],
  ["summary", "does not hold the summary", altered("context", { summary: null })],
  ["erasure", "Unavailable", { eraseCustomer: refusal("Unavailable") }],
  ["erasure", "still stored", { exportSession: stillStored }],
])("names the %s as failed (%s), and still cleans up", async (name, cause, answers) => {
  const report = await check(await inFrontOf(memory, answers));
  expect(report).toMatchObject({ code: 1, ok: false, leftover: "none" });
  expect(report.steps.filter(({ status }) => status === "failed")).toEqual([
    { name, status: "failed", reason: expect.stringContaining(cause) },
  ]);
  await expect(memory.orchestrator.session({ sessionId: report.sessionId })).rejects.toMatchObject({
    errorType: "SessionNotFound",
  });
});

test("gives up on a subscription that is shut out, and on an erasure that never completes", async () => {
  const front = await inFrontOf(memory, altered("erasure", { status: "VERIFYING" }), { webSockets: false });
  const { code, steps } = await check(front, "--timeout", "10");
  expect(code).toBe(1);
  expect(steps.flatMap(({ reason }) => reason ?? [])).toEqual([
    "No event came over the WebSocket in 10 s.",
    "Not every turn came over the WebSocket in 10 s.",
    "No signal came from the table's stream in 10 s.",
    "The sweep did not complete the erasure in 10 s.",
  ]);
});

test("skips the customer's step on a stack without customerChat", async () => {
  const front = await inFrontOf(withoutPrivacy(memory), { customerToken: refusal("InvalidInput") });
  expect((await check(front)).steps).toContainEqual({
    name: "customer",
    status: "skipped",
    reason: "The stack is deployed without customerChat.",
  });
});

test("says so when it cannot clean up", async () => {
  const front = await inFrontOf(withoutPrivacy(memory), { clearSession: refusal("Unavailable") });
  expect(await check(front)).toMatchObject({ leftover: "unknown" });
});

test("adds up the request tokens that the API says were consumed", async () => {
  const front = await inFrontOf(
    withoutPrivacy(memory),
    {},
    { headers: { "x-amzn-appsync-TokensConsumed": "2" } },
  );
  const { tokens } = await check(front);
  expect(tokens.requests).toBeGreaterThan(20);
  expect(tokens).toMatchObject({ total: tokens.requests * 2, most: 2 });
});
