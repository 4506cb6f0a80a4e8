// What `beginExchange` and `saveReply` add to the client: repeats, uploads, marked places and their errors.

import { describe, expect, test } from "vitest";
import { STAND_INS } from "../../client/prompt/index.js";
import { png } from "../attachments/samples.js";
import { newIds, storedTexts } from "../client/support.js";
import { toolConfig } from "../prompt/support.js";
import { allTurns, resourcesOf, useStack } from "../support/index.js";
import { begin, declared, put, replyOf } from "./thin-client.js";

const stack = useStack();

const SECRET = "Zq7Confidential";
const messageOf = (more = {}) => ({
  ...newIds(),
  messageId: "m1",
  text: "Refund A-1",
  format: "OPENAI",
  ...more,
});
const call = (id = "c1") => ({ role: "ASSISTANT", toolCalls: [{ id, name: "refund", arguments: "{}" }] });
const result = (content: string, id = "c1") => ({ role: "tool", tool_call_id: id, content });
const lost = (errorType: string, reason?: string) => ({
  errorType,
  errorInfo: { lost: true, ...(reason && { reason }) },
});

describe("after a lost response", () => {
  test("each call again doubles nothing, and the final reply is still this caller's to send", async () => {
    const message = messageOf();
    const first = await stack.orchestrator.beginExchange(message);
    let { exchange, ...again } = await stack.orchestrator.beginExchange(message);
    expect(again).toMatchObject({ needsAnswer: true, prompt: first.prompt, saved: "STORED" });

    for (const reply of [call(), result("Refunded."), "Done."]) {
      const input = { exchange, ...replyOf(reply) };
      const { prompt } = await stack.orchestrator.saveReply(input);
      ({ exchange, ...again } = (await stack.orchestrator.saveReply(input)) as never);
      expect(again).toMatchObject({ prompt, saved: "STORED", finalText: reply === "Done." ? reply : null });
    }
    expect(await storedTexts(stack, message.sessionId)).toEqual(["Refund A-1", null, "Refunded.", "Done."]);
    expect(await stack.orchestrator.beginExchange(message)).toMatchObject({
      needsAnswer: false,
      previousReply: "Done.",
      prompt: null,
    });
  });

  test("a final reply that got in stands, though the customer has written since", async () => {
    const message = messageOf();
    const input = { exchange: (await stack.orchestrator.beginExchange(message)).exchange, reply: '"Done."' };
    await stack.orchestrator.saveReply(input);
    await stack.orchestrator.beginExchange({ ...message, messageId: "m2" });

    expect(await stack.orchestrator.saveReply(input)).toMatchObject({ finalText: "Done." });
  });
});

test("of two deliveries that answer in the same words, one gets the text to send", async () => {
  const message = messageOf();
  const [one, other] = [await begin(stack.orchestrator, message), await begin(stack.orchestrator, message)];

  expect(await one.save("Done.")).toMatchObject({ finalText: "Done." });
  await expect(other.save("Done.")).rejects.toMatchObject(lost("ResponseIdConflict", "ANOTHER_ANSWER"));
});

test("an overtaken reply is lost, unless the customer has seen it", async () => {
  const message = messageOf();
  const first = await begin(stack.orchestrator, message);
  await begin(stack.orchestrator, { ...message, messageId: "m2", text: "And A-2" });

  await expect(first.save("Unseen.")).rejects.toMatchObject(lost("Overtaken"));
  expect(await first.save("Seen.", { shown: true })).toMatchObject({ finalText: "Seen." });
});

test("a call that is stored during a takeover is closed, so that nobody waits for it", async () => {
  const { sessionId, ...message } = messageOf();
  const exchange = await begin(stack.orchestrator, { sessionId, ...message });
  await stack.orchestrator.requestHandoff({ sessionId, reason: "A refund." });
  await stack.agent.claimHandoff({ sessionId });

  await expect(exchange.save(call())).rejects.toMatchObject(lost("HandedOff"));
  expect(await storedTexts(stack, sessionId)).toEqual(["Refund A-1", null, STAND_INS.notRun]);
});

test.each([
  [400, true],
  [500, false],
])("failed closes open calls, and status %i refuses the new files: %s", async (status, isRefused) => {
  const message = messageOf();
  const exchange = await begin(stack.orchestrator, { ...message, attachments: [png()] });
  await exchange.fail(status);
  const next = await begin(stack.orchestrator, { ...message, messageId: "m2" });
  expect(next.begun.files).toHaveLength(isRefused ? 0 : 1);

  await next.save(call());
  expect(await next.fail()).toMatchObject({ prompt: null, finalText: null, saved: null });
  expect((await storedTexts(stack, message.sessionId)).at(-1)).toBe(STAND_INS.missingResult);
});

test("a sliding window, and new options for the next prompt", async () => {
  const message = messageOf({ maxTurns: 1, options: { system: "Old." } });
  await (await begin(stack.orchestrator, message)).save("Done.");
  const { begun } = await begin(stack.orchestrator, { ...message, messageId: "m2", text: "Thanks" });
  const { prompt } = await stack.orchestrator.saveReply({
    exchange: begun.exchange,
    options: '{"system":"New."}',
  });

  expect(JSON.parse(prompt).messages.map(({ content }) => content)).toEqual(["New.", "Thanks"]);
});

describe("a customer's files", () => {
  const photo = png();
  const withPhoto = () => messageOf({ attachments: [declared(photo)] });

  test("follow their message, so a later message waits for them", async () => {
    const message = withPhoto();
    const { uploads, exchange } = await stack.orchestrator.beginExchange(message);
    const later = begin(stack.orchestrator, { ...message, messageId: "m2", text: "Torn", attachments: [] });
    await expect.poll(() => storedTexts(stack, message.sessionId)).toHaveLength(2);
    await put(uploads[0], photo.bytes);

    expect(await stack.orchestrator.beginExchange({ ...message, exchange })).toMatchObject({
      uploads: [],
      needsAnswer: false,
    });
    expect(JSON.stringify(await (await later).prompt())).toContain(photo.bytes.toString("base64"));
  });

  test("that never arrive are given up after three rounds", async () => {
    const message = withPhoto();
    let begun = await stack.orchestrator.beginExchange(message);
    await expect(stack.orchestrator.saveReply({ exchange: begun.exchange })).rejects.toThrow("uploads");
    for (let round = 0; round < 3; round++) {
      expect(begun.uploads).toHaveLength(1);
      begun = await stack.orchestrator.beginExchange({ ...message, exchange: begun.exchange });
    }

    expect(begun).toMatchObject({ uploads: [], needsAnswer: true, files: [] });
    expect(await allTurns(stack.orchestrator, message.sessionId)).toMatchObject([
      { attachments: [{ notKept: "OUTAGE" }] },
    ]);
  });

  test("do not bring their message back after a clear during the upload", async () => {
    const message = withPhoto();
    const { uploads, exchange } = await stack.orchestrator.beginExchange(message);
    await stack.orchestrator.clearSession({ sessionId: message.sessionId });
    await put(uploads[0], photo.bytes);

    await expect(stack.orchestrator.beginExchange({ ...message, exchange })).rejects.toMatchObject({
      errorInfo: { reason: "CLEARED" },
    });
    expect(await storedTexts(stack, message.sessionId)).toEqual([]);
  });
});

test("what a model wrote passes for no file, and a long integer keeps its digits", async () => {
  const message = messageOf({ format: "CONVERSE", options: { toolConfig }, attachments: [png()] });
  const exchange = await begin(stack.orchestrator, message);
  const [{ key, url }] = exchange.begun.files;
  const input = { a: { $file: key }, b: { $file: url, as: "bytes" }, c: { $bytes: "AAAA" }, n: 0, small: 12 };
  const json = JSON.stringify({
    role: "assistant",
    content: [{ toolUse: { toolUseId: "c1", name: "stock", input } }],
  });
  const { files } = await exchange.save(null, { reply: json.replace('"n":0', '"n":12345678901234567891') });

  expect(files).toHaveLength(1);
  const { messages } = await exchange.prompt();
  expect(messages[1].content[0].toolUse.input).toEqual({ ...input, n: "12345678901234567891" });
});

test("a long integer in a tool's schema is exact in every prompt", async () => {
  const schema = '{"enum":[12345678901234567891,-12345678901234567891,"12345678901234567891"]}';
  const options = `{"toolConfig":{"tools":[{"toolSpec":{"name":"refund","inputSchema":{"json":${schema}}}}]}}`;
  const { exchange, prompt } = await stack.orchestrator.beginExchange(
    messageOf({ format: "CONVERSE", options }),
  );

  expect(prompt).toContain(schema);
  expect((await stack.orchestrator.saveReply({ exchange, ...replyOf(call()) })).prompt).toContain(schema);
});

test("a prompt past AppSync's limit is refused by name, and what was given is saved", async () => {
  const message = messageOf({ options: { system: "x".repeat(3_000_000) } });
  const exchange = await begin(stack.orchestrator, message);
  // Each quote takes four bytes in the response.
  const work = Array.from({ length: 8 }, (_, at) => [call(`c${at}`), result('"'.repeat(65_000), `c${at}`)]);

  await expect(exchange.save(work.flat())).rejects.toMatchObject({
    errorType: "InvalidInput",
    errorInfo: { reason: "PROMPT_TOO_LARGE" },
  });
  expect(await storedTexts(stack, message.sessionId)).toHaveLength(17);
});

describe("bad input is InvalidInput, quotes nothing, and stores nothing", () => {
  async function expectRefusal(refused: Promise<unknown>, cause: string) {
    const error = await refused.catch((thrown) => thrown);
    expect(error).toMatchObject({ errorType: "InvalidInput", message: expect.stringContaining(cause) });
    expect(JSON.stringify([error.errors, stack.logs])).not.toContain(SECRET);
  }

  test.each([
    ["format must be one of", { format: SECRET }],
    ["options must be JSON", { options: `{"system": ${SECRET}` }],
    ["options must be a JSON object", { options: `"${SECRET}"` }],
    ["may hold only system", { options: `{"${SECRET}": 1}` }],
    ["cache must be", { format: "ANTHROPIC", options: `{"cache": "${SECRET}"}` }],
    ["system must be", { options: `{"system": {"prompt": "${SECRET}"}}` }],
    ["toolConfig must be", { format: "CONVERSE", options: `{"toolConfig": [{"toolSpec": "${SECRET}"}]}` }],
    ["modelId must be", { format: "CONVERSE", options: `{"modelId": ["${SECRET}"]}` }],
    ["citations must be", { format: "CONVERSE", options: `{"citations": "${SECRET}"}` }],
    ["tools must be", { format: "ANTHROPIC", options: `{"tools": "${SECRET}"}` }],
    ["text must be a string", { text: null }],
    ["waitMs", { waitMs: 15_001 }],
    ["exchange is damaged", { exchange: SECRET }],
    ["SHA-256", { attachments: [{ id: SECRET, size: 1 }] }],
    ["may hold 20 MB", { attachments: [{ ...declared(png()), size: 30_000_000 }] }],
  ])("beginExchange: %s", async (cause, change) => {
    const message = messageOf(change);
    await expectRefusal(stack.orchestrator.beginExchange(message), cause);
    expect(await stack.table.items(message.sessionId)).toEqual([]);
  });

  test.each<[string, (exchange: string) => object]>([
    ["reply must be JSON", () => ({ reply: SECRET })],
    ["not a string, a tool result", () => ({ reply: `{"${SECRET}": 1}` })],
    ["not a string, a tool result", () => ({ reply: "null" })],
    ["must be base64", () => ({ files: [{ key: "k", data: `${SECRET}!` }] })],
    ["exchange is damaged", (exchange) => ({ exchange: exchange.slice(0, -9) })],
    [
      "exchange is damaged",
      (exchange) => ({ exchange: `${exchange.slice(0, 99)}AAAA${exchange.slice(103)}` }),
    ],
    ["of a later release", (exchange) => ({ exchange: exchange.replace("mmx1", "mmx2") })],
  ])("saveReply: %s", async (cause, change) => {
    const message = messageOf({ text: SECRET });
    const { exchange } = await stack.orchestrator.beginExchange(message);
    await expectRefusal(
      stack.orchestrator.saveReply({ exchange, reply: '"Done."', ...change(exchange) }),
      cause,
    );
    expect(await storedTexts(stack, message.sessionId)).toEqual([SECRET]);
  });
});

test("the function cannot call its own fields, or reach the table or the bucket", () => {
  const policies = resourcesOf("AWS::IAM::Policy").filter(({ Roles }) =>
    JSON.stringify(Roles).includes("FunctionsExchangeRole"),
  );
  const granted = JSON.stringify(policies.map(({ PolicyDocument }) => PolicyDocument));

  expect(granted).toContain("Mutation/fields/appendTurn");
  expect(granted).not.toMatch(/beginExchange|saveReply|Mutation\/fields\/\*|dynamodb:|s3:|lambda:/);
});
