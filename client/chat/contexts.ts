// Keeps a context up to date without asking the API.

import { estimateTokens, promptOf } from "../../model/tokens.js";
import type { ChatContext, ContextSource, Loaded, Window } from "./types.js";

export const EMPTY_CONTEXT: ChatContext = { session: null, summary: null, turns: [], omittedTurns: 0 };

const STARTING_FRESH = "I can't reach our earlier messages right now, so I'm starting fresh.";

export function loadedFrom(source: ContextSource, context: ChatContext): Loaded {
  return {
    context,
    source,
    degraded: source !== "api",
    ...(source === "empty" && { notice: STARTING_FRESH }),
  };
}

export function withTurn<Given extends ChatContext>(context: Given, turn: Given["turns"][number]): Given {
  if (context.turns.some(({ responseId }) => responseId === turn.responseId)) return context;
  return { ...context, turns: [...context.turns, turn] };
}

function tokensOf(text: string): number {
  return estimateTokens(text.length, Buffer.byteLength(text));
}

/** Spends `maxTokens` as the API does: on the newest turn, which always stays, the summary, then the rest. */
export function fitted(context: ChatContext, { maxTurns, maxTokens = Infinity }: Window): ChatContext {
  const costs = context.turns
    .slice(-maxTurns)
    .map((turn) => tokensOf(promptOf(turn.content, turn.toolCalls)));
  let spent = costs.pop() ?? 0;
  const summaryCost = context.summary ? tokensOf(context.summary.text) : 0;
  const keepsSummary = spent + summaryCost <= maxTokens;
  if (keepsSummary) spent += summaryCost;
  const older = costs.reverse().filter((cost) => (spent += cost) <= maxTokens);

  const turns = context.turns.slice(-1 - older.length);
  const summary = keepsSummary ? context.summary : null;
  const dropped = context.turns.slice(0, -turns.length);
  const uncovered = dropped.filter(({ id }) => !id || id > (summary?.throughTurnId ?? ""));
  return { ...context, summary, turns, omittedTurns: context.omittedTurns + uncovered.length };
}

/** Now, but after every turn in the context, even if this machine's clock is behind the server's. */
export function timeAfter({ turns }: ChatContext, time = Date.now()): string {
  return new Date(Math.max(time, ...turns.map(({ createdAt }) => Date.parse(createdAt) + 1))).toISOString();
}
