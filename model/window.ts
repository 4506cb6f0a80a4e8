// Chooses which turns, and whether the summary, go into a prompt. The API and the client's cache
// share these rules.

import type { Summary } from "./api.js";
import type { TurnBody, TurnLabels } from "./items.js";
import { MAX_REPLY_BYTES } from "./limits.js";
import { sortsAfter } from "./turn-id.js";

interface Priced {
  readonly tokens: number;
}

export interface Sized extends Priced {
  readonly bytes: number;
}

export interface Window<Turn, Earlier> {
  readonly summary?: Earlier;
  /** Oldest first. */
  readonly turns: Turn[];
}

function leadingTurns<Turn extends Sized>(turns: Turn[], measure: keyof Sized, budget: number): Turn[] {
  let total = 0;
  let count = 0;
  for (const turn of turns) {
    total += turn[measure];
    if (total <= budget) count += 1;
  }
  return turns.slice(0, count);
}

export function withinReplyLimit<Turn extends Sized>(turns: Turn[]): Turn[] {
  return leadingTurns(turns, "bytes", MAX_REPLY_BYTES);
}

/** Spends `maxTokens` on the newest turn, then on the summary, then on older turns. */
export function fitWindow<Turn extends Sized, Earlier extends Priced>(
  newestFirst: Turn[],
  summary: Earlier | undefined,
  maxTokens: number | undefined,
): Window<Turn, Earlier> {
  const candidates = withinReplyLimit(newestFirst);
  if (!maxTokens) return { summary, turns: candidates.reverse() };

  const newestTokens = candidates[0]?.tokens ?? 0;
  const reserved = newestTokens <= maxTokens ? newestTokens : 0;
  const keptSummary = summary && reserved + summary.tokens <= maxTokens ? summary : undefined;
  const turns = leadingTurns(candidates, "tokens", maxTokens - (keptSummary?.tokens ?? 0));
  return { summary: keptSummary, turns: turns.reverse() };
}

/** People see a blocked or superseded turn, but no model does. */
export function isForModels(turn: {
  readonly blocked?: boolean | null;
  readonly superseded?: boolean | null;
}): boolean {
  return !turn.blocked && !turn.superseded;
}

export interface Paired<Turn> {
  readonly turns: Turn[];
  /** Models refuse a tool result whose call they have not seen. */
  readonly strayResults: Turn[];
}

/** The turns that a model may see. Needs them unpacked. */
export function pairedUp<Turn extends TurnBody & TurnLabels>(window: Turn[]): Paired<Turn> {
  const callIds: string[] = [];
  const turns: Turn[] = [];
  const strayResults: Turn[] = [];
  for (const turn of window.filter((each) => isForModels(each))) {
    for (const call of turn.tool_calls ?? []) callIds.push(call.id);
    if (turn.role !== "TOOL" || callIds.indexOf(turn.tool_call_id ?? "") >= 0) turns.push(turn);
    else strayResults.push(turn);
  }
  return { turns, strayResults };
}

/** How many of a conversation's turns are in the summary or among `turnIds`. */
export function countShown(summary: Summary | null, turnIds: string[]): number {
  return (
    (summary?.turnCount ?? 0) + turnIds.filter((id) => sortsAfter(id, summary?.throughTurnId ?? "")).length
  );
}

export function countTokens(window: Window<Priced, Priced>): number {
  return window.turns.reduce((total, turn) => total + turn.tokens, window.summary?.tokens ?? 0);
}
