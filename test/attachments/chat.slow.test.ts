import { describe, expect, test } from "vitest";
import { toConverse } from "../../client/index.js";
import { MAX_FILE_BYTES } from "../../model/attachments.js";
import { all, down, newIds, rig, swallowing } from "../client/support.js";
import { stringsIn, toolConfig } from "../prompt/support.js";
import { useStack } from "../support/index.js";
import { jpeg, pdf, png } from "./samples.js";
import { clientOf, declared, interceptS3, objectsOf, put, sha256 } from "./support.js";

const stack = useStack();
const request = { modelId: "anthropic.claude-sonnet-4-5-20250929-v1:0", toolConfig, cache: false };

const begin = async (memory, ids: object, messageId: string, more: object) =>
  (await memory.open(ids)).begin({ messageId, ...more });
const imageOf = ({ bytes }: { bytes: Uint8Array }) => ({
  image: { format: "png", source: { bytes: new Uint8Array(bytes) } },
});
const thinksAndCalls = {
  role: "assistant",
  content: [
    { reasoningContent: { reasoningText: { text: "Hm.", signature: "c2ln" } } },
    { toolUse: { toolUseId: "a", name: "stock", input: {} } },
  ],
};
const found = (...content: object[]) => ({ toolResult: { toolUseId: "a", content } });

test("a photo with no text is stored once, and another process fetches it once", async () => {
  const [ids, photo, operations] = [newIds(), png(), [] as string[]];
  interceptS3(stack, ids.sessionId, ({ operation }) => operations.push(operation) < 0);
  const first = await begin(clientOf(stack), ids, "m1", { attachments: [photo] });
  expect(first).toMatchObject({ saved: "stored", startedSession: true, filesNotKept: [] });
  await first.save("Torn.");
  expect((await begin(clientOf(stack), ids, "m1", { attachments: [photo] })).previousReply).toBe("Torn.");

  const memory = clientOf(stack);
  const later = await begin(memory, ids, "m2", { text: "Sure?" });
  await begin(memory, ids, "m3", { text: "Well?" });
  expect(later.toConverse().messages[0]).toEqual(first.toConverse().messages[0]);
  expect(later.toConverse().messages[0].content[0]).toEqual(imageOf(photo));
  expect(operations.filter((name) => /^(Put|Get)Object/.test(name))).toEqual(["PutObject", "GetObject"]);
  expect(objectsOf(stack, ids.sessionId)).toHaveLength(1);
});

test("a file is stored and shown under its true type, whatever it came with", async () => {
  const csv = Buffer.from("title,volume");
  const attachments = [
    { bytes: jpeg().bytes },
    { ...jpeg(), mediaType: "image/pjpeg" },
    { ...png(), mediaType: "binary/octet-stream" },
    { ...png(), mediaType: "image/*" },
    { ...pdf(), mediaType: "" },
    { ...pdf(), mediaType: "image/png" },
    { bytes: csv, mediaType: "application/vnd.ms-excel", name: "注文.CSV" },
    { bytes: csv, mediaType: null, name: "notes.md" },
  ];
  const ids = newIds();
  await begin(clientOf(stack), ids, "m1", { attachments });
  const later = await begin(clientOf(stack), ids, "m2", { text: "Well?" });
  expect(later.context.turns[0].attachments.map(({ mediaType }) => mediaType).join()).toBe(
    "image/jpeg,image/jpeg,image/png,image/png,application/pdf,application/pdf,text/csv,text/markdown",
  );
  expect(
    later.toConverse().messages[0].content.flatMap((block) => (block.image ?? block.document)?.format ?? []),
  ).toEqual(["jpeg", "jpeg", "png", "png", "pdf", "pdf"]);
});

test.for([
  ["20 MB", { attachments: [{ ...png(), bytes: new Uint8Array(MAX_FILE_BYTES + 1) }] }],
  ["10 files", { attachments: Array(11).fill(png()) }],
  ["text must be a string", { attachments: [] }],
  ["65536", { attachments: [png()], text: "x".repeat(70_000) }],
] as const)("begin refuses before any request: %s", async ([words, input]) => {
  const { memory, api } = await rig(stack);
  await expect(begin(memory, newIds(), "m1", input)).rejects.toThrow(words);
  expect(api.bodies).toEqual([]);
});

test("another customer's chat stores nothing, and a file that no prompt would show is not fetched", async () => {
  const ids = newIds();
  await begin(clientOf(stack), ids, "m1", {
    attachments: [{ bytes: Buffer.from("PK"), mediaType: "application/zip" }],
  });
  const { memory, api } = await rig(stack);
  await expect(
    begin(memory, { ...ids, customerId: "other" }, "m2", { attachments: [png()] }),
  ).rejects.toMatchObject({
    errorType: "SessionIdConflict",
  });
  await begin(memory, ids, "m2", { text: "Well?" });
  expect(api.bodies.join()).not.toMatch(/attachmentUrls|storeAttachments/);
});

test("an exchange with reasoning and a tool's file is resumed elsewhere with the same prompt", async () => {
  const [ids, message] = [newIds(), { text: "Invoice?", attachments: [pdf()] }];
  const exchange = await begin(clientOf(stack), ids, "m1", message);
  await exchange.save(thinksAndCalls);
  await exchange.save(found(imageOf(png(300_000))));
  const prompt = exchange.toConverse(request);
  expect(prompt.messages[1]).toEqual(thinksAndCalls);
  expect(prompt.messages[2].content[0].toolResult.content[0].image.source.bytes).toHaveLength(300_000);
  const resumed = await begin(clientOf(stack), ids, "m1", message);
  expect(sha256(JSON.stringify(resumed.toConverse(request)))).toBe(sha256(JSON.stringify(prompt)));
});

describe("in an outage", () => {
  test("of the bucket, only that exchange sees the files, and a redelivery keeps them", async () => {
    const [ids, photo, scan, memory] = [newIds(), png(), png(), clientOf(stack)];
    let isDown = true;
    interceptS3(stack, ids.sessionId, ({ operation }) => isDown && operation === "PutObject");
    const exchange = await begin(memory, ids, "m1", { attachments: [photo] });
    await exchange.save([thinksAndCalls, found(imageOf(scan))]);
    expect(exchange).toMatchObject({
      saved: "stored",
      filesNotKept: [{ name: "cover.png", notKept: "OUTAGE" }, { notKept: "OUTAGE" }],
    });
    expect(exchange.toConverse(request).messages).toMatchObject([
      { content: [imageOf(photo), {}] },
      thinksAndCalls,
      { content: [found(imageOf(scan))] },
    ]);

    // The reasoning was signed over a photo that this prompt lacks.
    const { context } = await (await memory.open(ids)).load();
    const later = stringsIn(toConverse(context, request)).join();
    expect(later).toContain('"cover.png", image/png. It was not kept.');
    expect(later).not.toContain("c2ln");

    isDown = false;
    expect((await begin(memory, ids, "m1", { attachments: [photo] })).filesNotKept).toMatchObject([
      { name: null },
    ]);
    const turns = await all(memory.turns({ sessionId: ids.sessionId }));
    expect(turns.map(({ attachments }) => attachments?.[0].notKept)).toEqual([null, undefined, "OUTAGE"]);
  });

  test("of the API, the message is queued without its bytes, and the model sees them", async () => {
    const { memory, api, sqs } = await rig(stack);
    [api.fault, sqs.fault] = [down, swallowing];
    const photo = png(50_000);
    const exchange = await begin(memory, newIds(), "m1", { text: "Torn?", attachments: [photo] });
    expect(exchange).toMatchObject({ saved: "queued", filesNotKept: [{ notKept: "OUTAGE" }] });
    expect(exchange.toConverse().messages[0].content).toEqual([imageOf(photo), { text: "Torn?" }]);
    expect(JSON.parse(JSON.parse(sqs.bodies[0]).MessageBody).turns[0].attachments).toEqual(
      exchange.filesNotKept,
    );
  });

  test("a stored file that cannot be fetched is named", async () => {
    const ids = newIds();
    await begin(clientOf(stack), ids, "m1", { attachments: [png()] });
    interceptS3(stack, ids.sessionId, ({ operation }) => operation === "GetObject");
    const exchange = await begin(clientOf(stack, { maxAttempts: 1 }), ids, "m2", { text: "Well?" });
    expect(exchange.toOpenAI()[0].content).toContain('"cover.png", image/png. It has not been fetched.');
  });
});

test("an agent's file is fetched from what updates gives", async () => {
  const [{ sessionId, customerId }, label, memory] = [newIds(), pdf(), clientOf(stack)];
  const chat = await memory.open({ sessionId, customerId });
  await chat.requestHandoff({ reason: "Return" });
  await stack.agent.claimHandoff({ sessionId });
  const target = { sessionId, responseId: "a1" };
  const store = () => stack.agent.storeAttachments({ ...target, files: [declared(label)] });
  await put((await store())[0], label.bytes);
  await store();
  await stack.agent.reply({ ...target, attachments: [{ ...declared(label), mediaType: label.mediaType }] });

  const { responseId, attachments } = (await chat.updates()).turns[0];
  const files = attachments.map(({ id }) => ({ responseId, id }));
  expect(await memory.downloadFiles({ sessionId, customerId, files })).toEqual([new Uint8Array(label.bytes)]);
});
