import { SQS } from "@aws-sdk/client-sqs";
import { expect, test } from "vitest";
import { deadLetters, drained } from "../client/support.js";
import { QUICK_SETTLE, textOf } from "../privacy/support.js";
import { allTurns, useStack } from "../support/index.js";
import {
  clientOf,
  declared,
  interceptS3,
  objectsOf,
  photo,
  put,
  send,
  sessionWith,
  sha256,
} from "./support.js";

const stack = useStack({ environment: QUICK_SETTLE });
const DAY_MS = 86_400_000;

const expire = (sessionId: string) =>
  stack.table.set(sessionId, "META", "ttl", Math.floor(Date.now() / 1000) - 5);

const REMOVALS = {
  redaction: ({ sessionId, turn }) => stack.privacy.redactTurn({ sessionId, turnId: turn.id }),
  rewind: ({ sessionId, turn }) => stack.orchestrator.rewindSession({ sessionId, fromTurnId: turn.id }),
  clear: ({ sessionId }) => stack.orchestrator.clearSession({ sessionId }),
  erasure: ({ customerId }) => stack.privacy.eraseCustomer({ customerId }),
  expiry: ({ sessionId }) => expire(sessionId).then(() => stack.stack.sweepExpired()),
  "a new session under an expired id": ({ sessionId }) =>
    expire(sessionId)
      .then(() => stack.orchestrator.startSession({ sessionId }))
      .then(() => stack.stack.idle()),
};

test.each(Object.entries(REMOVALS))(
  "%s deletes the bytes and the name, and no other session's",
  async (_, remove) => {
    const [own, other] = await Promise.all([
      sessionWith(stack, photo(100, "my passport.png")),
      sessionWith(stack),
    ]);
    const { sessionId, files } = own;
    const [{ url }] = await stack.orchestrator.attachmentUrls({ sessionId, files });
    await remove(own);

    expect(objectsOf(stack, sessionId)).toEqual([]);
    expect(textOf(await stack.table.items(sessionId))).not.toContain("passport");
    expect((await fetch(url)).status).toBe(404);
    const answer = await stack.supervisor
      .attachmentUrls({ sessionId, files })
      .catch(({ errorType }) => errorType);
    expect([[], "SessionNotFound"]).toContainEqual(answer);
    expect(objectsOf(stack, other.sessionId)).toHaveLength(1);
  },
);

test("an expired session gives no URL while its items are still there", async () => {
  const { sessionId, files } = await sessionWith(stack);
  await expire(sessionId);
  await expect(stack.privacy.attachmentUrls({ sessionId, files })).rejects.toMatchObject({
    errorType: "SessionExpired",
  });
});

test("a redelivery brings back no file of a redacted or rewound turn, but an edit can keep its photo", async () => {
  const memory = clientOf(stack);
  const { sessionId, turn, file, files } = await sessionWith(stack);
  const [second, third] = [photo(), photo()];
  const edited = await send(memory, sessionId, "m2", [second], { content: "x".repeat(5000) });
  await send(memory, sessionId, "m3", [third]);

  await memory.redactTurn({ sessionId, turnId: turn.id });
  expect(await send(memory, sessionId, "m1", [file])).toMatchObject({
    duplicate: true,
    turn: { attachments: null },
  });
  expect(objectsOf(stack, sessionId).join()).not.toContain(files[0].id);
  expect(objectsOf(stack, sessionId)).toHaveLength(2);

  const rewind = () => memory.rewindSession({ sessionId, fromTurnId: edited.turn.id });
  await rewind();
  await expect(send(memory, sessionId, "m3", [third])).rejects.toMatchObject({ errorType: "InvalidInput" });
  expect(objectsOf(stack, sessionId)).toEqual([]);
  await send(memory, sessionId, "m2", [second], { content: "Edited" });
  await rewind();
  expect(objectsOf(stack, sessionId)).toEqual([expect.stringContaining(sha256(second.bytes))]);
});

test("a file is refused, as its turn is, if its exchange began before a rewind that META no longer lists", async () => {
  const { sessionId } = await sessionWith(stack);
  const late = { sessionId, responseId: "late", begunAt: new Date(Date.now() - 1000).toISOString() };
  await stack.table.set(sessionId, "META", "rewound_before", Date.now());

  const refusal = { message: expect.stringContaining("A rewind has removed") };
  await expect(stack.orchestrator.appendTurn({ ...late, role: "USER" })).rejects.toMatchObject(refusal);
  await expect(
    stack.orchestrator.storeAttachments({ ...late, files: [declared(photo())] }),
  ).rejects.toMatchObject(refusal);
});

test("a redaction that lands while a redelivery uploads leaves nothing", async () => {
  const { sessionId } = await sessionWith(stack);
  const file = photo();
  const attachments = [{ ...declared(file), mediaType: "image/png", notKept: "OUTAGE" }];
  const { turn } = await stack.orchestrator.appendTurn({
    sessionId,
    responseId: "m2",
    role: "USER",
    attachments,
  });
  interceptS3(stack, sessionId, async ({ operation }) => {
    if (operation === "PutObject") await stack.privacy.redactTurn({ sessionId, turnId: turn!.id });
    return false;
  });
  await send(clientOf(stack), sessionId, "m2", [file]);
  expect(objectsOf(stack, sessionId).join()).not.toContain(sha256(file.bytes));
});

test("a queued turn is a duplicate of its redelivery, whichever kept the file", async () => {
  const { sessionId, customerId, turn } = await sessionWith(stack);
  const { sqsEndpoint: endpoint, region, credentials, writeBehindQueueUrl: QueueUrl } = stack.outputs;
  const [memory, file, createdAt] = [clientOf(stack), photo(), new Date().toISOString()];
  const [kept] = await memory.uploadFiles({ sessionId, responseId: "m2", attachments: [file] });
  await memory.appendTurn({
    sessionId,
    responseId: "m2",
    role: "USER",
    attachments: [{ ...kept, notKept: "OUTAGE" }],
  });

  const queued = { m1: { ...turn.attachments![0], notKept: "OUTAGE" }, m2: kept };
  for (const [responseId, record] of Object.entries(queued)) {
    const again = { responseId, role: "USER", attachments: [record], createdAt };
    const MessageBody = JSON.stringify({
      v: 1,
      session: { sessionId, customerId },
      begunAt: createdAt,
      turn: again,
    });
    await new SQS({ endpoint, region, credentials: credentials.orchestrator }).sendMessage({
      QueueUrl,
      MessageBody,
    });
  }
  await drained(stack);
  expect(deadLetters(stack)).toEqual([]);
  expect(await allTurns(stack.orchestrator, sessionId)).toMatchObject([turn, { attachments: [kept] }]);
});

// Last, since it ages every object in the bucket.
test("lifecycle rules take an abandoned upload after a day, and a file only after any session has ended", async () => {
  const { sessionId } = await sessionWith(stack, photo(), { tier: "PREMIUM" });
  const file = photo();
  const [upload] = await stack.orchestrator.storeAttachments({
    sessionId,
    responseId: "m2",
    files: [declared(file)],
  });
  await put(upload, file.bytes);
  const foldersAfter = (days: number) => {
    stack.stack.expireObjects(new Date(Date.now() + days * DAY_MS));
    return objectsOf(stack, sessionId)
      .map((key) => key.split("/")[0])
      .sort();
  };
  expect([0, 2, 3, 6].map(foldersAfter)).toEqual([["kept", "staged"], ["kept"], ["kept"], []]);
});
