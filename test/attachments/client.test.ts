import { expect, test, vi } from "vitest";
import { checkFiles, readyFile } from "../../client/attachments/files.js";
import { unstored } from "../../client/attachments/held.js";
import { Pool } from "../../local/lambda/pool.js";
import { MAX_FILE_BYTES } from "../../model/attachments.js";
import { converse, down, newIds, rig } from "../client/support.js";
import { newSession, useStack } from "../support/index.js";
import { clientOf, interceptS3, objectsOf, photo, send, sessionWith, sha256, storeOf } from "./support.js";

const stack = useStack();
const byId = (files) => new Map(files.map(({ record, bytes }) => [record.id, new Uint8Array(bytes)]));

// First, while nothing that another test left can call the bucket.
test("a text-only exchange calls neither the bucket nor a Lambda", async () => {
  const calls: unknown[] = [];
  stack.faults.s3 = (request) => calls.push(request) < 0;
  const { memory, api } = await rig(stack);
  const ids = newIds();
  await converse(memory, ids, 1);
  await stack.stack.idle();
  const invoke = vi.spyOn(Pool.prototype, "invoke");
  api.bodies.length = 0;
  await converse(memory, ids, 2);
  await stack.stack.idle();
  stack.faults.s3 = undefined;
  // The stream's consumer, which signals a customer's browser, is outside the request.
  const inRequest = invoke.mock.calls.filter(([event]) => !event.includes("aws:dynamodb"));
  expect([calls, inRequest, api.bodies.length]).toEqual([[], [], 2]);
  invoke.mockRestore();
});

test.each([
  ["20 MB", [{ ...photo(), bytes: new Uint8Array(MAX_FILE_BYTES + 1) }]],
  ["may hold 10 files, not 11", Array(11).fill(photo())],
  ["may not be empty", [photo(), photo(0)]],
  ["must be a Uint8Array", [{ ...photo(), bytes: "aGVsbG8=" }]],
  ["must be a Uint8Array", [null]],
  ["mediaType must be a type", [{ ...photo(), mediaType: "png" }]],
  ["name may hold 255", [photo(1, "x".repeat(256))]],
  ["must be an array", photo()],
])("refuses before any request: %s", async (words, attachments) => {
  const { memory, api } = await rig(stack);
  await expect(memory.uploadFiles({ sessionId: "s", responseId: "m1", attachments })).rejects.toMatchObject({
    errorType: "InvalidInput",
    message: expect.stringContaining(words),
  });
  expect(api.bodies).toEqual([]);
});

test("an inline file is made to fit, and one over the limit is not sent", async () => {
  const { memory, api } = await rig(stack);
  const large = readyFile({
    bytes: new ArrayBuffer(MAX_FILE_BYTES + 1),
    mediaType: "?",
    name: `${"😀".repeat(200)}.bin`,
  });
  const message = { responseId: "m1", role: "USER", attachments: [unstored(large)] };
  expect((await (await memory.open(newIds())).beginWith(message)).filesNotKept).toMatchObject([
    { notKept: "TOO_LARGE", mediaType: "application/octet-stream", name: `\uFFFD${"😀".repeat(125)}.bin` },
  ]);
  expect(api.bodies.join()).not.toContain("storeAttachments");
  expect(readyFile({ ...photo(), mediaType: "Text/Plain; charset=utf-8" }).record.mediaType).toBe(
    "text/plain",
  );
});

test("ten files take two calls of the API to store, one to store again, and one to fetch, once", async () => {
  const { memory, another, api } = await rig(stack);
  const sessionId = await newSession(stack.orchestrator);
  const given = Array.from({ length: 10 }, () => photo());
  const operations: string[] = [];
  interceptS3(stack, sessionId, ({ operation }) => operations.push(operation) < 0);
  const target = { sessionId, responseId: "m1" };

  const attachments = checkFiles(given).map(({ record }) => record);
  for (let n = 0; n < 2; n++)
    expect(await storeOf(memory).store(target, byId(checkFiles(given)))).toEqual(new Set());
  expect(api.bodies).toHaveLength(3);
  await stack.orchestrator.appendTurn({ ...target, role: "USER", attachments });

  const files = attachments.map(({ id }) => ({ responseId: "m1", id }));
  const [uploader, reader] = [storeOf(memory), storeOf(another())];
  const results = await Promise.all(
    [uploader, reader, reader].map((store) => store.fetch({ sessionId }, files)),
  );
  for (const fetched of [...results, await reader.fetch({ sessionId }, files)]) {
    expect(fetched.map((bytes) => sha256(bytes!))).toEqual(given.map(({ bytes }) => sha256(bytes)));
  }
  expect(api.bodies).toHaveLength(4);
  expect(["PutObject", "GetObject"].map((name) => operations.filter((each) => each === name).length)).toEqual(
    [10, 10],
  );
});

test("the cache is bounded, is no way round the owner's check, and is emptied by a removal", async () => {
  const { sessionId, customerId, turn, files } = await sessionWith(stack);
  const second = photo();
  await send(clientOf(stack), sessionId, "m2", [second]);
  const { memory, api } = await rig(stack, { fileCacheBytes: 150 });
  const fetch = (refs = files, owner = customerId) =>
    storeOf(memory).fetch({ sessionId, customerId: owner }, refs);

  for (const refs of [files, [{ responseId: "m2", id: sha256(second.bytes) }], files, files])
    await fetch(refs);
  expect(api.bodies).toHaveLength(3);
  await expect(fetch(files, "another")).rejects.toMatchObject({ errorType: "SessionIdConflict" });
  await memory.redactTurn({ sessionId, turnId: turn.id });
  expect(await fetch()).toEqual([undefined]);
});

test("an outage marks only the files that it kept out, and hides only those that are not cached", async () => {
  const { memory, another, api } = await rig(stack);
  const sessionId = await newSession(stack.orchestrator);
  const ready = checkFiles([photo(), photo()]);
  const target = { sessionId, responseId: "m1" };
  const keptOut = async () => [...(await storeOf(memory).store(target, byId(ready)))];

  interceptS3(stack, sessionId, ({ key }) => key.endsWith(ready[1].record.id));
  expect(await keptOut()).toEqual([ready[1].record.id]);
  await expect(send(memory, sessionId, "m1", [{ ...photo(), bytes: ready[1].bytes }])).rejects.toMatchObject({
    errorType: "Unavailable",
    message: expect.stringContaining("the bucket: HTTP 503"),
  });
  expect(objectsOf(stack, sessionId)).toHaveLength(1);

  api.fault = down;
  expect(await keptOut()).toHaveLength(2);
  const files = ready.map(({ record }) => ({ responseId: "m1", id: record.id }));
  expect(await storeOf(memory).fetch({ sessionId }, files)).toEqual([
    new Uint8Array(ready[0].bytes),
    undefined,
  ]);
  expect(await storeOf(another()).fetch({ sessionId }, files)).toEqual([undefined, undefined]);
});

test("names are masked, and only the masked name leaves the process", async () => {
  const { memory, api } = await rig(stack, { redact: (text) => text.replace("4242", "[card]") });
  const { turn } = await send(memory, await newSession(stack.orchestrator), "m1", [
    photo(9, "card 4242.png"),
  ]);
  expect(turn.attachments).toMatchObject([{ name: "card [card].png" }]);
  expect(api.bodies.join()).not.toContain("card 4242");
});
