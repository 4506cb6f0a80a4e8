import { decodeJwt } from "jose";
import { describe, expect, test } from "vitest";
import type { HandoffState } from "../../model/items.js";
import {
  appendAll,
  type Caller,
  callerFor,
  newSession,
  operations,
  uniqueId,
  useStack,
} from "../support/index.js";

const memory = useStack();

const O = "orchestrator";
const P = "privacy";
const A = "agent";
const S = "supervisor";
const OUTSIDERS = ["a user in no group", "a user in another group", "anonymous"];

type Ids = Awaited<ReturnType<typeof sessionClaimedBy>>;
const bySession =
  (more = {}) =>
  ({ sessionId }: Ids) => ({ sessionId, ...more });
const byCustomer = ({ customerId }: Ids) => ({ customerId });

/** Every field, who may call it, and arguments that are valid on a session that the caller has claimed. */
const TABLE: Record<string, [allowed: string[], argumentsFor: (ids: Ids) => object]> = {
  session: [[O, A, S], bySession()],
  context: [[O, A, S], bySession()],
  turns: [[O, A, S], bySession()],
  turn: [[O], bySession({ responseId: "r1" })],
  summary: [[O], ({ sessionId, turnId }) => ({ sessionId, throughTurnId: turnId })],
  searchTurns: [[O, A, S], bySession({ query: "hello" })],
  attachmentUrls: [[O, P, A, S], bySession({ files: [] })],
  customerSessions: [[O, S], byCustomer],
  sessions: [[P, S], () => ({})],
  replacedAnswers: [[A, S], bySession()],
  resume: [[O], byCustomer],
  handoffs: [[O, A, S], () => ({})],
  closedHandoffs: [[P, S], () => ({})],
  updates: [[O], bySession()],
  customerToken: [[O], bySession()],
  notes: [[A, S], bySession()],
  agents: [[A, S], () => ({})],
  exportCustomer: [[P, S], byCustomer],
  exportSession: [[P, S], bySession()],
  erasure: [[P, S], () => ({ erasureId: uniqueId() })],
  erasures: [[P, S], byCustomer],
  sessionErasures: [[P, S], bySession()],

  startSession: [[O], ({ sessionId, customerId }) => ({ sessionId, customerId })],
  updateSession: [[O], bySession({ pageContext: "{}" })],
  beginExchange: [[O], bySession({ messageId: "r2", text: "Hello?", format: "OPENAI" })],
  saveReply: [[O], () => ({ exchange: "", reply: '"Hello."' })],
  appendTurn: [[O], bySession({ responseId: "r2", role: "USER", content: "Hello?" })],
  storeAttachments: [[O, A, S], bySession({ responseId: "r2", files: [] })],
  loadContext: [[O], bySession()],
  annotateTurn: [[O], bySession({ responseId: "r1", annotations: "{}" })],
  markTurn: [[O], bySession({ responseId: "r1", pausedCalls: [] })],
  blockTurns: [[O], bySession({ responseIds: ["r1"] })],
  rewindSession: [[O], ({ sessionId, turnId }) => ({ sessionId, fromTurnId: turnId })],
  putSummary: [[O], ({ sessionId, turnId }) => ({ sessionId, text: "A greeting.", throughTurnId: turnId })],
  summarizeSession: [[O], bySession()],
  clearSession: [[O], bySession()],
  requestHandoff: [[O], bySession({ reason: "Asked for a person" })],
  claimHandoff: [[A, S], bySession()],
  reply: [[A, S], bySession({ responseId: "r2", content: "How can I help?" })],
  releaseHandoff: [[O, A, S], ({ sessionId, handoffId }) => ({ sessionId, handoffId, outcome: "ABANDONED" })],
  transferHandoff: [[A, S], ({ sessionId, handoffId }) => ({ sessionId, handoffId, agentId: "another" })],
  rateHandoff: [[O], ({ sessionId, handoffId }) => ({ sessionId, handoffId, rating: 5 })],
  closeOverdueHandoff: [[], ({ sessionId, handoffId }) => ({ sessionId, handoffId })],
  publishChange: [[], bySession()],
  setPresence: [[A, S], () => ({ available: true })],
  addNote: [[A, S], bySession({ noteId: "n1", text: "A regular." })],
  restoreNote: [
    [P],
    bySession({
      noteId: "n2",
      text: "Old.",
      authorId: "a",
      authorName: "A",
      createdAt: "2025-01-31T09:00:00Z",
    }),
  ],
  markReviewed: [[S], bySession()],
  redactNote: [[P, S], bySession({ noteId: "n1" })],
  redactTurn: [[P, S], ({ sessionId, turnId }) => ({ sessionId, turnId })],
  redactSession: [[P, S], bySession({ parts: ["PAGE_CONTEXT"] })],
  eraseCustomer: [[P, S], byCustomer],
  eraseSession: [[P, S], bySession()],

  onTurn: [[O, A, S], bySession()],
  onChange: [[], bySession()],
  onNote: [[A, S], bySession()],
  onHandoff: [[O, A, S], bySession()],
};

async function callerNamed(who: string): Promise<Caller> {
  if (who === "a user in no group") return memory.user("visitor");
  if (who === "a user in another group") return memory.user("editor", ["editors"]);
  return memory[who as typeof O];
}

/** The claim is written straight to the table, so that no row depends on the fields of another. */
async function sessionClaimedBy(who: string) {
  const [customerId, handoffId] = [uniqueId("customer"), uniqueId("handoff")];
  const sessionId = await newSession(memory.orchestrator, { customerId });
  const [{ turn }] = await appendAll(memory.orchestrator, sessionId, [
    { responseId: "r1", content: "Hello" },
  ]);
  await memory.table.set(sessionId, "META", "handoff", {
    id: handoffId,
    revision: 2,
    status: "CLAIMED",
    reason: "Asked for a person",
    priority: 0,
    requested_at: Date.now(),
    claimed_at: Date.now(),
    agent_id: decodeJwt(memory.outputs.tokens[who === S ? S : A]).sub,
    agent_name: "Holder",
  } satisfies HandoffState);
  return { sessionId, customerId, handoffId, turnId: turn?.id };
}

/** "Unauthorized" for any refusal, "admitted" for anything else that the API answers. */
async function verdictOn(caller: Caller, field: string, args: object) {
  try {
    const result = await caller[field as "onTurn"](args);
    if (operations[field].kind === "subscription") result.close();
    return "admitted";
  } catch (error) {
    const { errorType } = error as { errorType?: string };
    // An error with no type is a malformed request, which would say nothing about who may call.
    if (!errorType) throw error;
    return errorType.includes("Unauthorized") ? "Unauthorized" : "admitted";
  }
}

test("the table has a row for every field of the schema", () => {
  expect(Object.keys(TABLE).sort()).toEqual(Object.keys(operations).sort());
});

describe.each(Object.entries(TABLE))("%s", (field, [allowed, argumentsFor]) => {
  test.each(allowed)("admits %s", async (who) => {
    const args = argumentsFor(await sessionClaimedBy(who));

    expect(await verdictOn(await callerNamed(who), field, args)).toBe("admitted");
  });

  test("refuses everyone else, and changes nothing", async () => {
    const refused = [O, P, A, S, ...OUTSIDERS].filter((who) => !allowed.includes(who));
    // One who is refused holds the claim if any does, so that it is the group that shuts them out.
    const ids = await sessionClaimedBy(refused.includes(S) ? S : A);
    const before = await memory.table.items(ids.sessionId);
    const verdicts = await Promise.all(
      refused.map(async (who) => {
        const own = who === A && refused.includes(S) ? await sessionClaimedBy(A) : ids;
        return [who, await verdictOn(await callerNamed(who), field, argumentsFor(own))];
      }),
    );

    expect(verdicts).toEqual(refused.map((who) => [who, "Unauthorized"]));
    expect(await memory.table.items(ids.sessionId)).toEqual(before);
  });
});

test.each(["session", "context", "turns", "notes", "onTurn", "onNote"])(
  "%s of a session that is with the bot is for a supervisor, not an agent",
  async (field) => {
    const sessionId = await newSession(memory.orchestrator);

    expect(await verdictOn(memory.agent, field, { sessionId })).toBe("Unauthorized");
    expect(await verdictOn(memory.supervisor, field, { sessionId })).toBe("admitted");
  },
);

test("no credentials, a wrong secret key and an altered token get HTTP 401", async () => {
  const { credentials, tokens } = memory.outputs;
  const [header, claims] = tokens.supervisor.split(".");
  const identities = [
    {},
    { credentials: { ...credentials.orchestrator, secretAccessKey: credentials.privacy.secretAccessKey } },
    { token: [header, claims, tokens.agent.split(".")[2]].join(".") },
  ];
  const sessionId = await newSession(memory.orchestrator);

  for (const identity of identities) {
    const caller = callerFor(memory.outputs, identity);
    await expect(caller.session({ sessionId })).rejects.toMatchObject({ status: 401 });
    expect(await verdictOn(caller, "onTurn", { sessionId })).toBe("Unauthorized");
  }
});
