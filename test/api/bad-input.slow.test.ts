import { beforeAll, describe, expect, test } from "vitest";
import { type ApiError, newSession, numberedTurns, uniqueId, useStack } from "../support/index.js";

const PRIVATE = "my card ends in 4242";
const HOUR = 3600;

const memory = useStack({ proxy: true, environment: { GZIP_ABOVE_BYTES: "1000000" } });
const sessionId = "valid";
const customerId = "ann";

beforeAll(async () => {
  await newSession(memory.orchestrator, { sessionId, customerId, turns: numberedTurns(3) });
});

const validArguments = {
  startSession: {},
  updateSession: { sessionId },
  appendTurn: { sessionId, responseId: "new", role: "USER", content: PRIVATE },
  session: { sessionId },
  context: { sessionId },
  turns: { sessionId },
  turn: { sessionId, responseId: "r1" },
  customerSessions: { customerId },
  resume: { customerId },
  onTurn: { sessionId },
};
type Field = keyof typeof validArguments;
type Case = [field: Field, argument: string, problem: string, change: object];

const cases = (fields: Field[], argument: string, values: Record<string, unknown>) =>
  fields.flatMap((field) =>
    Object.entries(values).map(([problem, value]): Case => [field, argument, problem, { [argument]: value }]),
  );
const jsonOf = (characters: number) => JSON.stringify({ a: PRIVATE.padEnd(characters - '{"a":""}'.length) });
const call = (change: object) => [{ id: "call", name: "search", arguments: "{}", ...change }];

const BAD_IDS = {
  empty: "",
  "too long": "x".repeat(129),
  "a newline": "a\n",
  "a NUL": "a\0b",
  "a C1 code": "\u0085",
};
const BAD_COUNTS = { zero: 0, negative: -1, "over 100": 101 };

test.each<Case>([
  ...cases(
    ["startSession", "updateSession", "appendTurn", "session", "context", "turns", "turn", "onTurn"],
    "sessionId",
    BAD_IDS,
  ),
  ...cases(["startSession", "updateSession", "context", "customerSessions", "resume"], "customerId", BAD_IDS),
  ...cases(["appendTurn", "turn"], "responseId", BAD_IDS),
  ...cases(["context", "resume"], "maxTurns", BAD_COUNTS),
  ...cases(["context", "resume"], "maxTokens", { zero: 0, negative: -1 }),
  ...cases(["turns", "customerSessions"], "limit", BAD_COUNTS),
  ...cases(["turns", "customerSessions"], "nextToken", { "made up": "not-a-token" }),
  ...cases(["turns"], "after", { "too long": "x".repeat(2000) }),
  ...cases(["startSession", "updateSession", "appendTurn"], "pageContext", { "too long": jsonOf(4097) }),
  ...cases(["startSession"], "ttlSeconds", {
    zero: 0,
    negative: -5,
    "over a guest's 24 hours": 24 * HOUR + 1,
  }),
  ["startSession", "ttlSeconds", "over 72 hours", { customerId, tier: "PREMIUM", ttlSeconds: 72 * HOUR + 1 }],
  ...cases(["appendTurn"], "content", { "too long": PRIVATE.padEnd(65_537) }),
  ...cases(["appendTurn"], "metadata", { "too long": jsonOf(65_537) }),
  ...cases(["appendTurn"], "author", { "too long": "x".repeat(500_000) }),
  ...cases(["appendTurn"], "createdAt", {
    "an hour ahead": new Date(Date.now() + HOUR * 1000).toISOString(),
  }),
  [
    "appendTurn",
    "metadata",
    "too long with content",
    { content: "x".repeat(40_000), metadata: jsonOf(40_000) },
  ],
  ["appendTurn", "toolCallId", "too long", { role: "TOOL", toolCallId: "x".repeat(129) }],
  ["appendTurn", "toolCalls", "an empty id", { role: "ASSISTANT", toolCalls: call({ id: "" }) }],
  [
    "appendTurn",
    "toolCalls",
    "too long",
    { role: "ASSISTANT", toolCalls: call({ arguments: jsonOf(65_537) }) },
  ],
])("%s: %s (%s) is InvalidInput, names the field and writes nothing", async (field, argument, _, change) => {
  const { result, calls } = await memory.proxy.record(() =>
    memory.orchestrator[field]({ ...validArguments[field], ...change }).catch((error: unknown) => error),
  );

  expect(result).toMatchObject({ errorType: "InvalidInput", message: expect.stringContaining(argument) });
  expect(calls.filter(({ action }) => !["GetItem", "Query"].includes(action))).toEqual([]);
  expect(JSON.stringify([(result as ApiError).errors, memory.logs])).not.toContain(PRIVATE);
});

test("input exactly at each limit is accepted", async () => {
  const id = "漫".repeat(128);
  await memory.orchestrator.startSession({ sessionId: id, customerId: id, ttlSeconds: 48 * HOUR });
  const content = "漫".repeat(65_536);
  const pageContext = jsonOf(4096);
  await memory.orchestrator.appendTurn({ sessionId: id, responseId: id, role: "USER", content, pageContext });

  expect(await memory.orchestrator.resume({ customerId: id, maxTurns: 100 })).toMatchObject({
    session: { sessionId: id, pageContext },
    turns: [{ responseId: id, content }],
  });
});

test("an append that does not select sessionId is refused, since no subscriber would get it", async () => {
  const before = await memory.table.items(sessionId);
  const { errors } = await memory.orchestrator.request(
    "mutation ($input: AppendTurnInput!) { appendTurn(input: $input) { turnCount } }",
    { input: validArguments.appendTurn },
  );

  expect(errors).toMatchObject([
    { errorType: "InvalidInput", message: expect.stringContaining("sessionId") },
  ]);
  expect(await memory.table.items(sessionId)).toEqual(before);
});

test("a session takes its 10,000th turn and a retry of it, but no more", async () => {
  const full = await newSession(memory.orchestrator);
  await memory.table.set(full, "META", "turn_count", 9_999);
  const append = (responseId: string) =>
    memory.orchestrator.appendTurn({ sessionId: full, responseId, role: "USER", content: "Hello" });

  expect(await append("last")).toMatchObject({ turnCount: 10_000 });
  expect(await append("last")).toMatchObject({ turnCount: 10_000, duplicate: true });
  const before = await memory.table.items(full);
  await expect(append("one more")).rejects.toMatchObject({ errorType: "InvalidInput" });
  expect(await memory.table.items(full)).toEqual(before);
});

test("a nextToken opens neither the session nor the customer that it came from to another", async () => {
  const other = await newSession(memory.orchestrator, { customerId, turns: numberedTurns(3) });
  const turns = await memory.orchestrator.turns({ sessionId, limit: 1 });
  const sessions = await memory.orchestrator.customerSessions({ customerId, limit: 1 });
  const invalid = { errorType: "InvalidInput", message: expect.stringContaining("nextToken") };

  await expect(
    memory.orchestrator.turns({ sessionId: other, nextToken: turns.nextToken }),
  ).rejects.toMatchObject(invalid);
  expect(
    await memory.orchestrator.customerSessions({ customerId: uniqueId(), nextToken: sessions.nextToken }),
  ).toEqual({ items: [], nextToken: null });
});

describe.each(["throttle", "goDown"] as const)("when DynamoDB fails (%s)", (fault) => {
  test.each(["session", "context", "turns", "turn", "customerSessions", "resume"] as const)(
    "at any call of %s, it is Unavailable and never an empty history",
    async (field) => {
      const load = () => memory.orchestrator[field](validArguments[field]);
      const { calls } = await memory.proxy.record<unknown>(load);

      for (const skip of calls.keys()) {
        const rule = memory.proxy[fault]({ skip });
        await expect(load(), `call ${skip}`).rejects.toMatchObject({ errorType: "Unavailable" });
        rule.remove();
      }
    },
  );

  test.each([
    ["startSession", {}],
    ["updateSession", { pageContext: "{}" }],
    ["appendTurn", {}],
    ["onTurn", {}],
  ] as const)("%s is Unavailable", async (field, args) => {
    memory.proxy[fault]();

    await expect(memory.orchestrator[field]({ ...validArguments[field], ...args })).rejects.toMatchObject({
      errorType: "Unavailable",
    });
    expect(JSON.stringify(memory.logs)).not.toContain(PRIVATE);
  });
});
