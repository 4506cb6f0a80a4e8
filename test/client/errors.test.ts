import { inspect } from "node:util";
import { expect, test } from "vitest";
import { isMemoryError } from "../../client/index.js";
import { useStack } from "../support/index.js";
import { down, hanging, losingReplies, newIds, rig } from "./support.js";

const stack = useStack();
const failed = (errorType: string | null) => JSON.stringify({ errors: [{ errorType, message: "No." }] });

test.each([
  [200, failed("Unavailable"), "Unavailable", 3],
  [200, failed("ExecutionTimeout"), "Unavailable", 3],
  [200, "<html>", "Unavailable", 3],
  [429, failed("TooManyRequestsException"), "Unavailable", 3],
  [500, failed(null), "Unavailable", 3],
  [502, "Bad gateway", "Unavailable", 3],
  [200, failed(null), "InvalidInput", 1],
  [400, failed("MalformedHttpRequestException"), "InvalidInput", 1],
  [401, failed("UnauthorizedException"), "Unauthorized", 1],
  [403, "Blocked", "Unauthorized", 1],
  [200, failed("HandoffConflict"), "HandoffConflict", 1],
])("HTTP %i with %s is %s, after %i attempts", async (status, body, errorType, attempts) => {
  const { memory, api } = await rig(stack, { maxAttempts: 3 });
  api.fault = () => ({ status, body });
  const error = await memory.session({ sessionId: "s" }).catch((thrown: unknown) => thrown);
  expect(isMemoryError(error, errorType)).toBe(true);
  expect(api.bodies).toHaveLength(attempts);
});

test("a start whose reply is lost starts one session", async () => {
  const { memory, api } = await rig(stack);
  const { customerId } = newIds();
  api.fault = (forward, body) => (api.bodies.length === 1 ? losingReplies(forward, body) : forward());
  const { sessionId } = await memory.startSession({ customerId });
  expect(api.bodies).toHaveLength(2);
  expect((await stack.orchestrator.customerSessions({ customerId })).items).toMatchObject([{ sessionId }]);
});

test("a call ends at its time limit, or when it is aborted, and an aborted turn is not queued", async () => {
  const { memory, another, api, sqs } = await rig(stack);
  api.fault = hanging;
  await expect(another({ timeoutMs: 50 }).startSession()).rejects.toMatchObject({ errorType: "Unavailable" });

  const chat = await memory.open(newIds());
  for (const call of [
    (options) => memory.startSession({}, options),
    (options) => chat.begin({ messageId: "m", text: "q" }, options),
  ]) {
    const stop = new AbortController();
    api.fault = (forward, body) => (stop.abort("left"), hanging(forward, body));
    await expect(call({ signal: stop.signal })).rejects.toBe("left");
    await expect(call({ signal: stop.signal })).rejects.toBe("left");
  }
  expect(sqs.bodies).toEqual([]);
});

test("a request outside the schema is refused once, and the error quotes none of it", async () => {
  const { memory, api } = await rig(stack);
  const error = await memory
    .appendTurn({ sessionId: "s", responseId: "r", role: "hunter2", content: "hunter2" })
    .catch((thrown) => thrown);
  expect(error).toMatchObject({
    errorType: "InvalidInput",
    message: expect.stringContaining("role does not fit"),
  });
  expect(inspect(error)).not.toContain("hunter2");
  await expect(memory.context({ sessionId: "s", customerID: "c" })).rejects.toThrow(
    "customerID is not an argument",
  );
  expect(api.bodies).toHaveLength(1);
});

test("a slip that types would catch is refused in plain JavaScript too, and stores nothing", async () => {
  const { memory } = await rig(stack);
  const ids = newIds();
  const chat = await memory.open({ ...ids, session_id: "beside the right spelling" });
  const exchange = await chat.begin({ messageId: "m", text: "q" });
  const slips = [
    [() => memory.open("s-1"), "open must be an object"],
    [() => memory.open({ session_id: "s-1" }), "session_id must be spelt sessionId"],
    [() => memory.open({ sessionId: "s-1", customerID: "c" }), "customerID must be spelt customerId"],
    [() => memory.startSession("s-1"), "startSession must be an object"],
    [() => memory.session("s-1"), "session must be an object"],
    [() => memory.turns("s-1").next(), "turns must be an object"],
    [() => chat.begin("Hello"), "begin must be an object"],
    [() => chat.requestHandoff("Why"), "requestHandoff must be an object"],
    [() => exchange.save({ role: "assistant", text: "a" }), "goes in content"],
    [() => exchange.save({ role: "ASSISTANT", text: "a" }), "goes in content"],
    ...["toOpenAI", "toResponses", "toAnthropic", "toConverse"].map((format) => [
      async () => exchange[format]("Be brief."),
      "{ system }",
    ]),
  ];
  for (const [slip, cause] of slips) await expect(slip()).rejects.toThrow(cause);
  expect((await memory.session(ids)).turnCount).toBe(1);
});

const circular: Record<string, unknown> = {};
circular.self = circular;

test.each([
  ["sessionId", { sessionId: "" }, {}],
  ["customerId", { customerId: "" }, {}],
  ["customerId", { customerId: 42 }, {}],
  ["tier", { tier: "gold" }, {}],
  ["maxTurns", { maxTurns: 101 }, {}],
  ["messageId", {}, { messageId: undefined }],
  ["messageId", {}, { messageId: "a\nb" }],
  ["text", {}, { text: undefined }],
  ["content", {}, { text: "x".repeat(65_537) }],
  ["pageContext", {}, { pageContext: "x".repeat(4096) }],
  ["metadata", {}, { metadata: circular }],
])("in an outage a bad %s is refused, not queued", async (field, open, message) => {
  const { memory, api, sqs } = await rig(stack);
  api.fault = down;
  const attempt = memory
    .open({ ...newIds(), ...open })
    .then((chat) => chat.begin({ messageId: "m", text: "q", ...message }));
  await expect(attempt).rejects.toMatchObject({
    errorType: "InvalidInput",
    message: expect.stringContaining(field),
  });
  expect([...api.bodies, ...sqs.bodies]).toEqual([]);
});

test("without a queue's URL, a turn that cannot be saved is an error that says so", async () => {
  const { another, api } = await rig(stack);
  api.fault = down;
  const chat = await another({
    outputs: { ...stack.outputs, graphqlUrl: api.url, writeBehindQueueUrl: undefined },
  }).open();
  await expect(chat.begin({ messageId: "m", text: "q" })).rejects.toThrow("writeBehindQueueUrl");
});
