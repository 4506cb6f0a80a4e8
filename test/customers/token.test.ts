// What a customer's token reaches. The fields come from the schema, so a new one is tested without a new row.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  getNullableType,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isObjectType,
} from "graphql";
import { beforeAll, describe, expect, test } from "vitest";
import { whyTokenIsRefused } from "../../model/customer-token.js";
import { signToken } from "../../lambda/customers/tokens.js";
import { MemoryClient } from "../../client/index.js";
import { callerFor } from "../support/caller.js";
import { appendAll, contentsOf, newSession, uniqueId, useStack } from "../support/index.js";
import { operations, schema } from "../support/operations.js";
import { browserOf } from "./support.js";

const memory = useStack();
const REACHED = ["attachmentUrls", "onChange", "updates"];
const ROOTS = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
const FIELDS = ROOTS.flatMap((root) => Object.values(root.getFields()));

/** The least that the schema accepts. */
function sampleOf(members, sessionId: string) {
  const valueOf = (type) => {
    if (isListType(type)) return [];
    if (isEnumType(type)) return type.getValues()[0].name;
    if (isInputObjectType(type)) return sampleOf(Object.values(type.getFields()), sessionId);
    return { Int: 1, Boolean: true, AWSJSON: "{}", AWSDateTime: new Date().toISOString() }[type.name] ?? "x";
  };
  return Object.fromEntries(
    members
      .filter(({ name, type }) => name === "sessionId" || isNonNullType(type))
      .map(({ name, type }) => [name, name === "sessionId" ? sessionId : valueOf(getNullableType(type))]),
  );
}

/** "ok", or the type of the error. */
async function outcomeOf(caller, name: string, sessionId: string) {
  const args = sampleOf(FIELDS.find((field) => field.name === name).args, sessionId);
  try {
    const result = await caller[name](args.input ?? args);
    if (operations[name].kind === "subscription") result.close();
    return "ok";
  } catch (error) {
    return error.errorType ?? error.message;
  }
}

const outcomesOf = (caller, sessionId: string) =>
  Promise.all(REACHED.map((name) => outcomeOf(caller, name, sessionId)));
const thrice = (outcome: string) => [outcome, outcome, outcome];

describe("with a session that is handed off", () => {
  let sessionId: string;
  let browser;
  beforeAll(async () => {
    sessionId = await newSession(memory.orchestrator, { customerId: "kenji", turns: [{ content: "Hello" }] });
    await memory.orchestrator.requestHandoff({ sessionId, reason: "Refund" });
    browser = await browserOf(memory, sessionId);
  });

  test("a token reaches three fields, and AppSync itself refuses it every other", async () => {
    const outcomes = {};
    for (const { name } of FIELDS) outcomes[name] = await outcomeOf(browser, name, sessionId);
    expect(outcomes).toEqual(
      Object.fromEntries(FIELDS.map(({ name }) => [name, REACHED.includes(name) ? "ok" : "Unauthorized"])),
    );
    const marked = FIELDS.filter(({ astNode }) =>
      astNode.directives.some(({ name }) => name.value === "aws_lambda"),
    );
    expect(marked.map(({ name }) => name).sort()).toEqual(REACHED);
  });

  test("it reaches no other session, not even its customer's, and cannot tell whether one exists", async () => {
    const sibling = await newSession(memory.orchestrator, { customerId: "kenji" });
    for (const other of [sibling, "no-such-session", `${sessionId} `]) {
      expect(await outcomesOf(browser, other)).toEqual(thrice("Unauthorized"));
    }
  });

  test("one that is altered, or signed with another key, gets 401", async () => {
    const [header, payload, signature] = browser.token.split(".");
    const claims = JSON.parse(Buffer.from(payload, "base64url").toString());
    const longer = Buffer.from(JSON.stringify({ ...claims, exp: claims.exp + 1 })).toString("base64url");
    const forged = await signToken(claims.scope, Date.now() + 60_000, "another key");
    for (const token of [
      [header, longer, signature].join("."),
      `${header}.${payload}.`,
      forged.token,
      "mmc1_",
    ]) {
      await expect(callerFor(memory.outputs, { token }).updates({ sessionId })).rejects.toMatchObject({
        status: 401,
      });
    }
  });

  test("only the orchestrator gets one, for an hour, and only for the owner that it names", async () => {
    const client = new MemoryClient({ outputs: memory.outputs, metrics: false });
    const tokenFor = async (ids: object) => (await client.open({ sessionId, ...ids })).customerToken();
    const access = await tokenFor({ customerId: "kenji" });
    expect(access).toMatchObject({
      sessionId,
      graphqlUrl: memory.outputs.graphqlUrl,
      realtimeUrl: `${memory.outputs.graphqlUrl.replace("http", "ws")}/realtime`,
    });
    expect((Date.parse(access.expiresAt) - Date.now()) / 60_000).toBeCloseTo(60, -1);
    expect(Buffer.from(access.token.split(".")[1], "base64url").toString()).not.toContain("kenji");

    for (const ids of [{ customerId: "yui" }, {}]) {
      await expect(tokenFor(ids)).rejects.toMatchObject({ errorType: "SessionIdConflict" });
    }
    await expect(tokenFor({ sessionId: "never-started" })).rejects.toMatchObject({
      errorType: "SessionNotFound",
    });
    for (const caller of [memory.privacy, memory.supervisor]) {
      await expect(caller.customerToken({ sessionId })).rejects.toMatchObject({ errorType: "Unauthorized" });
    }
    await expect(memory.orchestrator.publishChange({ sessionId })).rejects.toMatchObject({
      errorType: "Unauthorized",
    });
  });
});

// Each token is used first, so the authorizer's answer is in the cache when the session changes.
test.each([
  ["erased", "SessionNotFound", (sessionId) => memory.privacy.eraseSession({ sessionId })],
  ["expired", "SessionExpired", (sessionId) => memory.table.expire(sessionId)],
  [
    "restarted",
    "SessionExpired",
    (sessionId) => memory.table.expire(sessionId).then(() => memory.orchestrator.startSession({ sessionId })),
  ],
  [
    "signed in to",
    "SessionIdConflict",
    (sessionId) => memory.orchestrator.updateSession({ sessionId, customerId: "yui" }),
  ],
  ["only cleared", "ok", (sessionId) => memory.orchestrator.clearSession({ sessionId })],
])("once its session is %s, a token gets %s", async (_, outcome, change) => {
  const sessionId = await newSession(memory.orchestrator);
  const browser = await browserOf(memory, sessionId);
  expect(await outcomesOf(browser, sessionId)).toEqual(thrice("ok"));
  await change(sessionId);
  expect(await outcomesOf(browser, sessionId)).toEqual(thrice(outcome));
});

test("a token fails once it has expired", async () => {
  const sessionId = await newSession(memory.orchestrator);
  await browserOf(memory, sessionId);
  const secrets = join(memory.dataDir, "secrets");
  const file = (await readdir(secrets)).find((name) => name.includes("TokenKey"));
  const key = JSON.parse(await readFile(join(secrets, file), "utf8"));
  const scope = { sessionId, createdAt: (await memory.table.get(sessionId)).created_at, isGuest: true };
  const lasting = async (ms: number) =>
    callerFor(memory.outputs, await signToken(scope, Date.now() + ms, key));
  expect(await outcomesOf(await lasting(60_000), sessionId)).toEqual(thrice("ok"));
  expect(await outcomesOf(await lasting(-1), sessionId)).toEqual(thrice("UnauthorizedException"));
  // The resolvers ask too, in case AppSync keeps the authorizer's answer for longer than it was told to.
  expect(whyTokenIsRefused({ ...scope, expiresAt: 5 }, sessionId, 5)).toMatchObject({ type: "Unauthorized" });
});

test("nothing private reaches a token, through any field of any type that is open to it", async () => {
  const client = new MemoryClient({ outputs: memory.outputs, metrics: false });
  const sessionId = await newSession(memory.orchestrator, { pageContext: '"private page"' });
  const files = [];
  const withFile = async (turn: object) => {
    const responseId = uniqueId("r");
    const attachments = await client.uploadFiles({
      sessionId,
      responseId,
      attachments: [{ bytes: Buffer.from(responseId), mediaType: "text/plain" }],
    });
    files.push({ responseId, id: attachments[0].id });
    return { ...turn, responseId, attachments };
  };
  const callOf = (id: string) => [{ id, name: "private_tool", arguments: '"private arguments"' }];
  const [question] = await appendAll(memory.orchestrator, sessionId, [
    await withFile({ content: "Where is it?", metadata: '"private metadata"' }),
    await withFile({ role: "SYSTEM", content: "private instructions" }),
    { role: "ASSISTANT", content: "Let me look.", toolCalls: callOf("a"), native: '"private reasoning"' },
    await withFile({ role: "TOOL", toolCallId: "a", content: "private result", isError: true }),
    await withFile({
      role: "ASSISTANT",
      content: "private lost answer",
      toolCalls: callOf("b"),
      superseded: true,
    }),
    { role: "ASSISTANT", content: "It left today.", author: "private sub-agent" },
  ]);
  const annotations = JSON.stringify({ vote: "private vote", comment: "private" });
  await memory.orchestrator.annotateTurn({ sessionId, responseId: question.turn.responseId, annotations });
  await memory.orchestrator.updateSession({ sessionId, state: '{"cart":"private state"}' });
  await memory.orchestrator.putSummary({
    sessionId,
    text: "private summary",
    throughTurnId: question.turn.id,
  });
  await memory.orchestrator.requestHandoff({ sessionId, reason: "private reason" });
  await memory.agent.claimHandoff({ sessionId });
  await memory.agent.addNote({ sessionId, noteId: "n", text: "private note" });
  const refused = {
    role: "ASSISTANT",
    content: "private: I am refunding your $80 now.",
    toolCalls: callOf("c"),
  };
  await appendAll(memory.orchestrator, sessionId, [await withFile({ ...refused, evenIfHandedOff: true })]);

  const browser = await browserOf(memory, sessionId);
  const updates = await browser.updates({ sessionId });
  const downloads = await browser.attachmentUrls({ sessionId, files });
  expect(contentsOf(updates.turns)).toEqual(["Where is it?", "Let me look.", "It left today."]);
  expect(JSON.stringify([updates, downloads])).not.toContain("private");
  expect(downloads).toMatchObject([files[0]]);
  expect(await (await fetch(downloads[0].url)).text()).toBe(files[0].responseId);
  expect(await memory.orchestrator.attachmentUrls({ sessionId, files })).toHaveLength(files.length);

  // Those calls selected every field of these types, and a token reaches no other type.
  const open = Object.values(schema.getTypeMap()).filter(
    (type) => isObjectType(type) && type.astNode?.directives.some(({ name }) => name.value === "aws_lambda"),
  );
  expect(open.map(({ name }) => name).sort()).toEqual([
    "Attachment",
    "Change",
    "CustomerTurn",
    "Download",
    "Updates",
  ]);
  expect(Object.keys(schema.getType("Change").getFields())).toEqual(["sessionId"]);
});
