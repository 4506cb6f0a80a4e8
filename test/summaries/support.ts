import { expect } from "vitest";
import { isSummaryDue, UNSUMMARIZED_TURNS } from "../../model/summary.js";
import { appendAll, numberedTurns, type TestStack } from "../support/index.js";

export const summaryOf = async ({ orchestrator }: TestStack, sessionId: string) =>
  (await orchestrator.context({ sessionId, consistent: true })).summary;

/** Waits for the summary that covers `turnCount` turns. */
export async function summaryCovering(memory: TestStack, sessionId: string, turnCount: number) {
  await expect.poll(async () => (await summaryOf(memory, sessionId))?.turnCount).toBe(turnCount);
  return (await summaryOf(memory, sessionId))!;
}

/** Appends at a person's pace: each summary is written before the next turn comes. Gives the turns' ids. */
export async function converse(memory: TestStack, sessionId: string, turns: object[]) {
  const ids = [];
  for (const turn of turns) {
    const [event] = await appendAll(memory.orchestrator, sessionId, [turn]);
    const count = event.turnCount!;
    if (isSummaryDue(count)) await summaryCovering(memory, sessionId, count - UNSUMMARIZED_TURNS);
    ids.push(event.turn!.id);
  }
  return ids;
}

/** Each names an order of its own: ORD-1001, ORD-1002 and so on. */
export const orderTurns = (count: number, first = 1) =>
  numberedTurns(count, first).map((turn, index) => ({
    ...turn,
    content: `Order ORD-${1000 + first + index} is on its way to the shop.`,
  }));
