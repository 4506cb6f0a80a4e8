import { randomUUID } from "node:crypto";
import type { Turn } from "../../model/api.js";
import type { Caller } from "./caller.js";

export const uniqueId = (prefix = "id") => `${prefix}-${randomUUID()}`;

/** Users and the assistant in alternation, saying "turn 1", "turn 2" and so on. */
export const numberedTurns = (count: number, first = 1) =>
  Array.from({ length: count }, (_, index) => ({
    responseId: `r${first + index}`,
    role: (first + index) % 2 === 1 ? "USER" : "ASSISTANT",
    content: `turn ${first + index}`,
  }));

/** Starts a session, appends `turns` to it, and gives its id. */
export async function newSession(
  orchestrator: Caller,
  { turns = [], ...input }: { turns?: object[] } & Record<string, unknown> = {},
) {
  const { sessionId } = await orchestrator.startSession(input);
  await appendAll(orchestrator, sessionId, turns);
  return sessionId;
}

/** Appends one turn after another. A turn is a USER's, with a new response id, unless it says otherwise. */
export async function appendAll(orchestrator: Caller, sessionId: string, turns: object[]) {
  const events = [];
  for (const turn of turns) {
    events.push(
      await orchestrator.appendTurn({ sessionId, responseId: uniqueId("r"), role: "USER", ...turn }),
    );
  }
  return events;
}

/** Follows `nextToken` to the end. */
export async function allTurns(caller: Caller, sessionId: string, args: object = {}) {
  const turns: Turn[] = [];
  let nextToken;
  do {
    const page = await caller.turns({ sessionId, consistent: true, limit: 100, ...args, nextToken });
    turns.push(...page.items);
    nextToken = page.nextToken;
  } while (nextToken);
  return turns;
}

export const contentsOf = (turns: readonly Turn[]) => turns.map(({ content }) => content);
