// Chooses what of a conversation goes into a prompt.

import type { MetaItem, SummaryItem, TurnItem } from "./items.js";
import { turnIdOf } from "./keys.js";
import { MAX_REPLY_BYTES } from "./limits.js";

export interface Window {
  readonly summary?: SummaryItem;
  /** Oldest first. */
  readonly turns: TurnItem[];
}

function leadingTurns(turns: TurnItem[], measure: "bytes" | "tokens", budget: number): TurnItem[] {
  let total = 0;
  let count = 0;
  for (const turn of turns) {
    total += turn[measure];
    if (total <= budget) count += 1;
  }
  return turns.slice(0, count);
}

export function withinReplyLimit(turns: TurnItem[]): TurnItem[] {
  return leadingTurns(turns, "bytes", MAX_REPLY_BYTES);
}

/** Spends `maxTokens` on the newest turn, then on the summary, then on older turns. */
export function fitWindow(
  newestFirst: TurnItem[],
  summary: SummaryItem | undefined,
  maxTokens: number | undefined,
): Window {
  const candidates = withinReplyLimit(newestFirst);
  if (!maxTokens) return { summary, turns: candidates.reverse() };

  const newestTokens = candidates[0]?.tokens ?? 0;
  const reserved = newestTokens <= maxTokens ? newestTokens : 0;
  const keptSummary = summary && reserved + summary.tokens <= maxTokens ? summary : undefined;
  const turns = leadingTurns(candidates, "tokens", maxTokens - (keptSummary?.tokens ?? 0));
  return { summary: keptSummary, turns: turns.reverse() };
}

/** Models refuse a tool result whose call they have not seen. Needs the turns unpacked. */
export function withoutOrphanResults(turns: TurnItem[]): TurnItem[] {
  const callIds: string[] = [];
  const kept: TurnItem[] = [];
  for (const turn of turns) {
    for (const call of turn.tool_calls ?? []) callIds.push(call.id);
    if (turn.role !== "TOOL" || callIds.indexOf(turn.tool_call_id ?? "") >= 0) kept.push(turn);
  }
  return kept;
}

export function countOmitted(meta: MetaItem, window: Window): number {
  const through = window.summary?.through_turn_id ?? "";
  const pastSummary = window.turns.filter((turn) => turnIdOf(turn) > through);
  return Math.max(0, meta.turn_count - (window.summary?.turn_count ?? 0) - pastSummary.length);
}

export function countTokens(window: Window): number {
  return window.turns.reduce((total, turn) => total + turn.tokens, window.summary?.tokens ?? 0);
}
