import { describe, expect, test } from "vitest";
import { allTurns, appendAll, newSession, numberedTurns, uniqueId, useStack } from "../support/index.js";
import { FAULT, holdSweeps, mentions, QUICK_SETTLE, textOf, until } from "./support.js";

const memory = useStack({ proxy: true, environment: QUICK_SETTLE });

const CARD = "4111111111111111";
const CARD_TURN = { responseId: "card", content: `My card number is ${CARD}.` };

const storedText = async (sessionId: string) => textOf(await memory.table.items(sessionId));
const untilCardIsGone = (sessionId: string) =>
  until(async () => !(await storedText(sessionId)).includes(CARD));

/** Six turns, too few for a summary to fall due. The second holds the card. */
async function chat() {
  const sessionId = await newSession(memory.orchestrator);
  const turns = [{ content: "Where is order 4417?" }, CARD_TURN, ...numberedTurns(4)];
  const ids = (await appendAll(memory.orchestrator, sessionId, turns)).map(({ turn }) => turn?.id);
  return { sessionId, ids, target: { sessionId, turnId: ids[1] } };
}

async function summarizedChat() {
  const started = await chat();
  const summary = await memory.orchestrator.summarizeSession(started);
  expect(summary.text).toContain(CARD);
  return started;
}

describe("redactTurn", () => {
  test("empties the turn, rebuilds the summary and tells subscribers", async () => {
    const { sessionId, target } = await summarizedChat();
    const watching = await memory.orchestrator.onTurn({ sessionId });

    const event = await memory.supervisor.redactTurn(target);

    expect(event).toMatchObject({
      turnCount: 6,
      duplicate: false,
      turn: { id: target.turnId, responseId: "card", role: "USER", content: null, redacted: true },
    });
    expect(await watching.received(1)).toEqual([event]);
    expect(await storedText(sessionId)).not.toContain(CARD);
    const context = await memory.orchestrator.loadContext({ sessionId });
    expect(context.summary?.text).toContain("4417");
    expect(context.turns[1]).toEqual(event.turn);
    watching.close();
  });

  test.for([0, 5000])("keeps a tool call without its arguments, at %i more bytes", async (padding) => {
    const sessionId = await newSession(memory.orchestrator);
    const call = { id: "c1", name: "charge", arguments: JSON.stringify({ card: CARD }) };
    const [{ turn }] = await appendAll(memory.orchestrator, sessionId, [
      { role: "ASSISTANT", content: "x".repeat(padding), toolCalls: [call], metadata: call.arguments },
      { role: "TOOL", toolCallId: "c1", content: "paid" },
    ]);

    await memory.privacy.redactTurn({ sessionId, turnId: turn?.id });

    const context = await memory.orchestrator.loadContext({ sessionId, maxTokens: 20 });
    expect(context.turns).toMatchObject([
      { content: null, metadata: null, toolCalls: [{ ...call, arguments: "{}" }] },
      { content: "paid" },
    ]);
    const [stored] = await memory.table.items(sessionId, "TURN#");
    expect(stored.bytes).toBe(JSON.stringify({ tool_calls: stored.tool_calls }).length);
    expect(stored).not.toHaveProperty("digest");
    expect(await storedText(sessionId)).not.toContain(CARD);
  });

  test("deletes a caller's summary only if it covers the turn", async () => {
    const { sessionId, ids, target } = await chat();
    await memory.orchestrator.putSummary({ sessionId, text: "Asked about an order", throughTurnId: ids[0] });
    await memory.orchestrator.putSummary({ sessionId, text: `Gave card ${CARD}`, throughTurnId: ids[1] });

    await memory.privacy.redactTurn(target);

    expect(await storedText(sessionId)).not.toContain(CARD);
    expect(await storedText(sessionId)).toContain("Asked about an order");
  });

  test("changes nothing when repeated, and a retried append does not undo it", async () => {
    const { sessionId, ids, target } = await summarizedChat();
    const first = await memory.privacy.redactTurn(target);
    await memory.orchestrator.putSummary({ sessionId, text: "Written since", throughTurnId: ids[4] });
    // A repeat tells the customer's browser again, in case the first call ended before it could.
    const items = async () => (await memory.table.items(sessionId)).map(({ edits, ...item }) => item);
    const before = await items();

    expect(await memory.privacy.redactTurn(target)).toEqual(first);
    const [retry] = await appendAll(memory.orchestrator, sessionId, [CARD_TURN]);

    expect(retry).toMatchObject({ duplicate: true, turn: first.turn });
    expect(await items()).toEqual(before);
  });

  test.for([
    { action: "UpdateItem", sk: "TURN#" },
    { action: "UpdateItem", sk: "META" },
    { action: "UpdateItem", sk: "TURN#", skip: 1 },
    { action: "Query" },
    { action: "BatchWriteItem" },
  ])("finishes by itself after a failure at %o", async (match) => {
    const { sessionId, target } = await summarizedChat();
    memory.proxy.intercept({ ...match, where: mentions(sessionId) }, () => FAULT);

    await expect(memory.privacy.redactTurn(target)).rejects.toMatchObject({ errorType: "Unavailable" });

    await untilCardIsGone(sessionId);
  });

  test("succeeds though the summary cannot be rebuilt", async () => {
    const { sessionId, target } = await summarizedChat();
    const fault = memory.proxy.intercept({ action: "PutItem", sk: "SUMMARY#" }, () => FAULT);

    await memory.privacy.redactTurn(target);

    expect(fault.hits).toHaveLength(1);
    expect(await storedText(sessionId)).not.toContain(CARD);
  });

  test("catches a summariser that wrote the text afterwards and could not take it back", async () => {
    const { sessionId, target } = await chat();
    const write = memory.proxy.hold({ action: "PutItem", sk: "SUMMARY#" });
    memory.proxy.intercept({ action: "DeleteItem", sk: "SUMMARY#" }, () => FAULT);
    const summarizing = memory.orchestrator.summarizeSession({ sessionId });
    await write.reached;
    const sweep = holdSweeps(memory);

    await memory.privacy.redactTurn(target);
    write.release();

    await expect(summarizing).rejects.toMatchObject({ errorType: "Unavailable" });
    expect(await storedText(sessionId)).toContain(CARD);
    sweep.release();
    await untilCardIsGone(sessionId);
  });

  test("is not undone by a summariser that starts before the old summary is deleted", async () => {
    const { sessionId, target } = await summarizedChat();
    await appendAll(memory.orchestrator, sessionId, [{ content: "One more thing" }]);
    const deletes = memory.proxy.hold({
      action: "BatchWriteItem",
      where: mentions(sessionId),
      times: Infinity,
    });
    const redacting = memory.privacy.redactTurn(target);
    await deletes.reached;

    const summary = await memory.orchestrator.summarizeSession({ sessionId });
    deletes.release();
    await redacting;

    expect(summary.turnCount).toBe(4);
    expect(summary.text).not.toContain(CARD);
    expect(await storedText(sessionId)).not.toContain(CARD);
  });

  test("refuses bad input before it writes", async () => {
    const { sessionId, target } = await chat();
    const unknownTurn = "0000000000000-00000-00000000";

    for (const [args, errorType] of [
      [{ sessionId, turnId: "card" }, "InvalidInput"],
      [{ sessionId, turnId: unknownTurn }, "InvalidInput"],
      [{ ...target, sessionId: uniqueId() }, "SessionNotFound"],
    ] as const) {
      await expect(memory.privacy.redactTurn(args)).rejects.toMatchObject({ errorType });
    }
    const unheard = await memory.privacy.request(
      "mutation ($sessionId: ID!, $turnId: ID!) { redactTurn(sessionId: $sessionId, turnId: $turnId) { turnCount } }",
      target,
    );

    expect(unheard.errors).toMatchObject([{ errorType: "InvalidInput" }]);
    expect((await allTurns(memory.orchestrator, sessionId)).filter((turn) => turn.redacted)).toEqual([]);
  });
});
