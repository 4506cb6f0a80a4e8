import { expect, test } from "vitest";
import { appendAll, newSession, useStack } from "../support/index.js";
import { converse, orderTurns, summaryCovering, summaryOf } from "./support.js";

const memory = useStack({ proxy: true });

const CARD = "4111111111111111";
const SUMMARY_WRITE = { action: "PutItem", sk: "SUMMARY#" };

async function sessionWithCard(turnCount: number) {
  const sessionId = await newSession(memory.orchestrator);
  const turns = [{ content: `My card is ${CARD}.` }, ...orderTurns(turnCount - 1, 2)];
  const ids = await converse(memory, sessionId, turns);
  await memory.stack.idle();
  return { sessionId, ids };
}

const stored = async (sessionId: string) => JSON.stringify(await memory.table.items(sessionId));

test("a run that read the turn before its redaction writes again without it", async () => {
  const { sessionId, ids } = await sessionWithCard(7);
  const slow = memory.proxy.hold(SUMMARY_WRITE);
  const summarizing = memory.orchestrator.summarizeSession({ sessionId });
  expect(JSON.stringify((await slow.reached).request)).toContain(CARD);
  await appendAll(memory.orchestrator, sessionId, orderTurns(1, 8));
  await summaryCovering(memory, sessionId, 5);
  await memory.privacy.redactTurn({ sessionId, turnId: ids[0] });

  slow.release();
  expect((await summarizing).text).not.toContain(CARD);
  expect(await stored(sessionId)).not.toContain(CARD);
});

test("a run that starts during a redaction does not build on a summary that is about to be deleted", async () => {
  const { sessionId, ids } = await sessionWithCard(17);
  const numbering = memory.proxy.hold({ action: "UpdateItem", sk: "TURN#", skip: 1 });
  const redacting = memory.privacy.redactTurn({ sessionId, turnId: ids[0] });
  await numbering.reached;
  expect((await summaryOf(memory, sessionId))?.text).toContain(CARD);

  await appendAll(memory.orchestrator, sessionId, orderTurns(1, 18));
  const { text } = await summaryCovering(memory, sessionId, 15);
  expect(text).toContain("ORD-1003");
  expect(text).not.toContain(CARD);

  numbering.release();
  await redacting;
  expect(await stored(sessionId)).not.toContain(CARD);
});

test("a caller's summary outlives the redaction of a later turn", async () => {
  const { sessionId, ids } = await sessionWithCard(7);
  await memory.orchestrator.putSummary({ sessionId, text: "Aiko paid.", throughTurnId: ids[1] });
  await memory.privacy.redactTurn({ sessionId, turnId: ids[2] });

  const { text } = await memory.orchestrator.summarizeSession({ sessionId });
  expect(text).toMatch(/Summary: Aiko paid\.\nAssistant: Order ORD-1004/);
});

test.each([
  ["is refused if it covers the turn", 0, { errorType: "InvalidInput" }],
  ["is stored if it ends before the turn", 2, { text: CARD }],
])("a putSummary that races a redaction %s", async (_, redacted, outcome) => {
  const { sessionId, ids } = await sessionWithCard(3);
  const slow = memory.proxy.hold(SUMMARY_WRITE);
  const putting = memory.orchestrator.putSummary({ sessionId, text: CARD, throughTurnId: ids[1] });
  await slow.reached;
  await memory.privacy.redactTurn({ sessionId, turnId: ids[redacted] });

  slow.release();
  expect(await putting.catch((error: unknown) => error)).toMatchObject(outcome);
  expect(await memory.table.items(sessionId, "SUMMARY#")).toHaveLength("text" in outcome ? 1 : 0);
});

test("a run that races a clear leaves nothing", async () => {
  const { sessionId } = await sessionWithCard(7);
  const slow = memory.proxy.hold(SUMMARY_WRITE);
  const summarizing = memory.orchestrator.summarizeSession({ sessionId });
  await slow.reached;
  await memory.orchestrator.clearSession({ sessionId });

  slow.release();
  expect(await summarizing).toBeNull();
  expect(await stored(sessionId)).not.toContain(CARD);
});
