import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allTurns, appendAll, newSession, type TestStack, useStack } from "../support/index.js";
import { expectToLoadAndPage, LARGEST } from "./largest-turns.js";

/** Every string and binary attribute of a session's items, as bytes. */
async function storedBytes({ table }: TestStack, sessionId: string) {
  const values = (await table.items(sessionId)).flatMap((item) => Object.values(item));
  return Buffer.concat(
    values.map((value) => Buffer.from(value instanceof Uint8Array ? value : JSON.stringify(value))),
  );
}

describe("at the default threshold", () => {
  const memory = useStack();
  const large = {
    role: "ASSISTANT",
    content: "進撃の巨人 volume 34 🙂\n".repeat(300),
    toolCalls: [{ id: "call-1", name: "search", arguments: '{"title":"Berserk"}' }],
    metadata: '{"model":"nova"}',
  };

  test("a turn is gzipped only above 4,096 bytes", async () => {
    const turns = ["x".repeat(4096), "x".repeat(4097), "あ".repeat(1366)].map((content) => ({ content }));
    const items = await memory.table.items(await newSession(memory.orchestrator, { turns }), "TURN#");
    expect(items.map((item) => ["content" in item, "packed" in item])).toEqual([
      [true, false],
      [false, true],
      [false, true],
    ]);
  });

  test("every reader and subscriber gets a gzipped turn as it was sent", async () => {
    const { orchestrator, supervisor } = memory;
    const customerId = "reader";
    const sessionId = await newSession(orchestrator, { customerId });
    const subscription = await supervisor.onTurn({ sessionId });
    const { turn } = await orchestrator.appendTurn({ sessionId, responseId: "r1", ...large });
    expect(turn).toMatchObject(large);

    const readings = [
      (await subscription.received(1))[0].turn,
      await orchestrator.turn({ sessionId, responseId: "r1" }),
      (await supervisor.turns({ sessionId, consistent: true })).items[0],
      (await orchestrator.context({ sessionId, consistent: true })).turns[0],
      (await orchestrator.loadContext({ sessionId })).turns[0],
      (await orchestrator.resume({ customerId })).turns[0],
    ];
    subscription.close();
    expect(readings).toEqual(readings.map(() => turn));
  });

  test("a retry of a gzipped turn is a duplicate, and another turn under its id is a conflict", async () => {
    const sessionId = await newSession(memory.orchestrator);
    const send = (change = {}) =>
      memory.orchestrator.appendTurn({ sessionId, responseId: "r1", ...large, ...change });
    const first = await send();
    expect(await send()).toEqual({ ...first, duplicate: true });
    for (const content of [`${large.content}!`, "short"]) {
      await expect(send({ content })).rejects.toMatchObject({ errorType: "ResponseIdConflict" });
    }
    expect(await allTurns(memory.orchestrator, sessionId)).toEqual([first.turn]);
  });

  // As JSON these take six bytes each, so 18 such turns are more than AppSync lets one reply hold.
  test("the largest turns load and page within the limits", () =>
    expectToLoadAndPage(memory, LARGEST["control characters"], 18));
});

describe("with the threshold at 0", () => {
  const memory = useStack({ environment: { GZIP_ABOVE_BYTES: "0" } });

  test("no text is readable in the table, even inside the gzip", async () => {
    const secrets = [
      "はい",
      "山田太郎です",
      "ORD-4417",
      "aiko@example.com",
      "Berserk",
      "JP99887766",
      "campaign-77",
    ];
    const sessionId = await newSession(memory.orchestrator);
    const events = await appendAll(memory.orchestrator, sessionId, [
      ...secrets.slice(0, 4).map((content) => ({ content })),
      { role: "ASSISTANT", toolCalls: [{ id: "c1", name: "search", arguments: '{"title":"Berserk"}' }] },
      { role: "TOOL", toolCallId: "c1", content: "JP99887766" },
      { content: "", metadata: '{"from":"campaign-77"}' },
      { content: "ok" },
    ]);
    await memory.stack.idle();
    const { summary } = await memory.orchestrator.context({ sessionId, consistent: true });
    expect(summary?.text).toMatch(/山田太郎[^]*ORD-4417[^]*Berserk/);
    const text = "返品を希望";
    await memory.orchestrator.putSummary({ sessionId, text, throughTurnId: events[6].turn?.id });
    expect((await memory.orchestrator.context({ sessionId, consistent: true })).summary?.text).toBe(text);

    const stored = await storedBytes(memory, sessionId);
    const escaped = (secret: string) =>
      secret.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
    const readable = [...secrets, text].flatMap((secret) => [secret, escaped(secret)]);
    expect(readable.filter((secret) => stored.includes(secret))).toEqual([]);
  });

  test("any content comes back unchanged and unreadable, and null stays apart from empty", async () => {
    const contents = [
      null,
      "",
      ...fc.sample(fc.string({ unit: "binary", maxLength: 200 }), { seed: 3, numRuns: 30 }),
    ];
    const sessionId = await newSession(memory.orchestrator, {
      turns: contents.map((content) => ({ content })),
    });
    expect((await allTurns(memory.orchestrator, sessionId)).map(({ content }) => content)).toEqual(contents);

    const stored = await storedBytes(memory, sessionId);
    expect(contents.filter((content) => content && content.length > 3 && stored.includes(content))).toEqual(
      [],
    );
  });
});
