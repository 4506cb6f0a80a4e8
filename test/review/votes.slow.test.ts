import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CUSTOMER_INDEX, HANDOFF_INDEX, SESSIONS_INDEX } from "../../model/keys.js";
import { uniqueId, useStack } from "../support/index.js";
import { allListed, answered, REPLY, rowOf } from "./support.js";

const memory = useStack();

describe("annotations", () => {
  test("merge key by key, and a null removes its key", async () => {
    const { annotate } = await answered(memory);
    await annotate({ vote: "down", topic: "stock" });
    expect(await annotate({ score: 0.2, topic: null })).toEqual({ vote: "down", score: 0.2 });
    expect(await annotate({ vote: null, score: null })).toBeNull();
  });

  test("of writers at once are all kept", async () => {
    const { annotate } = await answered(memory);
    await Promise.all(["a", "b", "c"].map((key) => annotate({ [key]: 1 })));
    expect(await annotate({})).toEqual({ a: 1, b: 1, c: 1 });
  });

  test("must be an object, and fit their limit once merged", async () => {
    const { annotate } = await answered(memory);
    await annotate({ a: "x".repeat(1500) });
    await expect(annotate("down")).rejects.toThrow("annotations must be a JSON object");
    await expect(annotate({ b: "x".repeat(1500) })).rejects.toThrow("annotations may hold 2048 characters");
  });

  test("that an earlier release stored as another kind of value are kept under a key", async () => {
    const { sessionId, annotate } = await answered(memory);
    const [, reply] = await memory.table.items(sessionId, "TURN");
    await memory.table.set(sessionId, reply.sk, "annotations", '"too long"');
    expect(await annotate({ vote: "up" })).toEqual({ value: "too long", vote: "up" });
  });
});

describe.each([
  ["a short answer", ""],
  ["a gzipped answer", " and so on".repeat(900)],
])("%s with a thumbs-down", (_, padding) => {
  async function regenerated() {
    const [marker, customerId] = [uniqueId("Marker").replaceAll("-", ""), uniqueId()];
    const session = await answered(memory, { customerId, answer: `${marker}${padding}` });
    await session.annotate({ vote: "down", remark: marker });
    await session.regenerate("In stock.");
    return { ...session, marker, customerId };
  }

  /** Every item and index entry, with what is gzipped unpacked, and all that a supervisor can list or export. */
  async function everything(customerId: string) {
    const { client, name: TableName } = memory.table;
    const indexes = [CUSTOMER_INDEX, HANDOFF_INDEX, SESSIONS_INDEX];
    const items = await memory.table.scan();
    return JSON.stringify([
      items.map((item) => ({ ...item, packed: item.packed && gunzipSync(item.packed).toString() })),
      await Promise.all(
        indexes.map(async (IndexName) => (await client.scan({ TableName, IndexName })).Items),
      ),
      await allListed(memory),
      await memory.supervisor.customerSessions({ customerId }),
      await memory.privacy.exportCustomer({ customerId }),
    ]);
  }

  test("outlives its regeneration, for people alone", async () => {
    const { sessionId, customerId, marker, reply, regenerate } = await regenerated();
    await regenerate("Yes, in stock.");
    const kept = { id: reply.id, responseId: REPLY, content: reply.content, superseded: true, replyTo: "m" };
    expect(await memory.supervisor.replacedAnswers({ sessionId })).toMatchObject([kept]);
    expect((await memory.privacy.exportSession({ sessionId })).items).toMatchObject([
      { replacedAnswers: [kept], turns: [{}, { content: "Yes, in stock.", annotations: null }] },
    ]);
    expect((await rowOf(memory, sessionId, { flagged: true })).flags).toMatchObject([{ turnId: reply.id }]);

    const bot = memory.orchestrator;
    const seenByBot = [
      await bot.context({ sessionId, consistent: true }),
      await bot.turns({ sessionId, consistent: true }),
      await bot.searchTurns({ sessionId, query: marker }),
      await bot.updates({ sessionId }),
      await bot.customerSessions({ customerId }),
    ];
    expect(JSON.stringify(seenByBot)).not.toContain(marker);
  });

  test.each([
    ["a redaction", ({ sessionId, reply }) => memory.privacy.redactTurn({ sessionId, turnId: reply.id })],
    ["a clear", ({ sessionId }) => memory.orchestrator.clearSession({ sessionId })],
    ["an erasure", ({ customerId }) => memory.privacy.eraseCustomer({ customerId })],
  ])("is nowhere after %s", async (_, remove) => {
    const session = await regenerated();
    expect(await everything(session.customerId)).toContain(session.marker);
    await remove(session);
    await expect
      .poll(() => everything(session.customerId), { timeout: 20_000 })
      .not.toContain(session.marker);
  });

  test.each([
    ["a redaction", ({ sessionId }, turnId) => memory.privacy.redactTurn({ sessionId, turnId })],
    ["an erasure", ({ sessionId }) => memory.privacy.eraseSession({ sessionId })],
  ])("leaves no preview after %s", async (_, remove) => {
    const [marker, customerId] = [uniqueId("Marker"), uniqueId()];
    const text = `${marker}${padding}`;
    const session = await answered(memory, { customerId, question: text, answer: text });
    expect((await rowOf(memory, session.sessionId)).firstMessage).toContain(marker);
    expect((await memory.supervisor.customerSessions({ customerId })).items[0].preview).toContain(marker);
    for (const { id } of [session.message, session.reply]) await remove(session, id);
    await expect.poll(() => everything(customerId), { timeout: 20_000 }).not.toContain(marker);
  });
});
