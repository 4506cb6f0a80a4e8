import { describe, test } from "vitest";
import { allTurns, appendAll, newSession, numberedTurns, uniqueId, useStack } from "../support/index.js";
import { allPages, longSession, newCustomer, randomText } from "./support.js";

const memory = useStack();

const exportSession = (sessionId: string) =>
  allPages((nextToken) => memory.privacy.exportSession({ sessionId, nextToken }));

describe.concurrent("an export", () => {
  test("gives what the other reads give, gzipped turns and summaries unpacked", async ({ expect }) => {
    const { orchestrator, privacy } = memory;
    const { customerId, start } = newCustomer();
    const sessionId = await newSession(orchestrator, start);
    const [first, second] = await appendAll(orchestrator, sessionId, [
      { content: "進撃の巨人".repeat(1000), metadata: '{"channel":"web"}' },
      { role: "ASSISTANT", toolCalls: [{ id: "c1", name: "lookup", arguments: '{"order":4417}' }] },
      { role: "TOOL", toolCallId: "c1", content: "", isError: true },
    ]);
    const older = await orchestrator.putSummary({ sessionId, text: "short", throughTurnId: first.turn?.id });
    const newer = await orchestrator.putSummary({
      sessionId,
      text: "長".repeat(3000),
      throughTurnId: second.turn?.id,
    });
    await orchestrator.requestHandoff({ sessionId, reason: "A refund" });
    await newSession(orchestrator, { customerId: uniqueId(), turns: numberedTurns(1) });
    const session = await orchestrator.session({ sessionId });
    const turns = await allTurns(orchestrator, sessionId);

    const expected = {
      items: [{ session, turns, summaries: [newer, older], notes: [], replacedAnswers: [], handoffs: [] }],
      nextToken: null,
    };
    expect(await privacy.exportCustomer({ customerId })).toEqual(expected);
    expect(await memory.supervisor.exportSession({ sessionId })).toEqual(expected);
  });

  test("includes empty sessions, and expired ones that are still stored", async ({ expect }) => {
    const { customerId, start, turns } = newCustomer();
    await newSession(memory.orchestrator, { ...start, sessionId: `a-${customerId}` });
    const expired = await newSession(memory.orchestrator, {
      ...start,
      sessionId: `b-${customerId}`,
      turns: turns(1),
    });
    await memory.table.expire(expired);

    const { items } = await memory.privacy.exportCustomer({ customerId });

    expect(items.map((item) => item.turns.length)).toEqual([0, 1]);
    expect((await memory.privacy.exportSession({ sessionId: expired })).items).toEqual([items[1]]);
  });

  test("of an unknown customer is empty, and of an unknown session is refused", async ({ expect }) => {
    expect(await memory.privacy.exportCustomer({ customerId: uniqueId() })).toEqual({
      items: [],
      nextToken: null,
    });
    await expect(exportSession(uniqueId())).rejects.toMatchObject({ errorType: "SessionNotFound" });
  });

  test.for([
    ["text that gzip cannot shrink", randomText(65_536)],
    ["text that JSON makes six times as long", "\u0001".repeat(65_536)],
  ])("pages 100 turns of the largest size, of %s", async ([, content], { expect }) => {
    const pages = await exportSession(await longSession(memory, {}, content, 100));

    const turns = pages.flatMap(({ items }) => items[0].turns);
    expect(pages.length).toBeGreaterThan(1);
    expect(turns.map((turn) => turn.responseId)).toEqual(Array.from({ length: 100 }, (_, n) => `r${n}`));
    expect(turns.every((turn) => turn.content === content)).toBe(true);
  });

  test("resumes inside a session and goes on to the next, with no empty last page", async ({ expect }) => {
    const { customerId, start } = newCustomer();
    await longSession(memory, { ...start, sessionId: `a-${customerId}` }, "a", 501);
    await longSession(memory, { ...start, sessionId: `b-${customerId}` }, "b", 499);

    const pages = await allPages((nextToken) => memory.privacy.exportCustomer({ customerId, nextToken }));

    expect(pages.map(({ items }) => items.map(({ turns }) => turns.length))).toEqual([[500], [1, 499]]);
  });

  test("starts a session over if it was cleared between two pages", async ({ expect }) => {
    const sessionId = await longSession(memory, {}, "old", 501);
    const { nextToken } = await memory.privacy.exportSession({ sessionId });
    await memory.orchestrator.clearSession({ sessionId });
    await appendAll(memory.orchestrator, sessionId, [{ content: "new" }]);

    const page = await memory.privacy.exportSession({ sessionId, nextToken });

    expect(page).toMatchObject({ items: [{ turns: [{ content: "new" }] }], nextToken: null });
  });

  test("refuses a token that is damaged or belongs to another export", async ({ expect }) => {
    const { customerId, start } = newCustomer();
    const sessionId = await longSession(memory, { ...start, sessionId: customerId }, "a", 501);
    const { nextToken } = await memory.privacy.exportCustomer({ customerId });

    for (const refused of [
      () => memory.privacy.exportCustomer({ customerId: uniqueId(), nextToken }),
      () => memory.privacy.exportSession({ sessionId, nextToken }),
      ...["", "a b", "e30", `A${nextToken}`, nextToken?.slice(0, -1), "a".repeat(5000)].map(
        (damaged) => () => memory.privacy.exportCustomer({ customerId, nextToken: damaged }),
      ),
    ]) {
      await expect(refused()).rejects.toMatchObject({
        errorType: "InvalidInput",
        message: expect.stringContaining("nextToken"),
      });
    }
  });
});
