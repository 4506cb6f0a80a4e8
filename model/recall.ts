// What the API, the search and the model's tool agree on.

import type { TurnBody, TurnLabels } from "./items.js";
import { lengthRule, rangeRule, rule, type Rule } from "./rules.js";
import type { Optional } from "./values.js";

export const DEFAULT_RECALL_TOKENS = 850;
const MIN_RECALL_TOKENS = 20;
const MAX_RECALL_TOKENS = 20000;
export const MAX_QUERY_LENGTH = 1000;

export const RECALL_TOOL_NAME = "recall_conversation";

/** Encloses the tool's result. */
export const RECALL_TAG = "recalled_turns";

/**
 * Whether a turn is a result of the recall tool, and so holds copies of other turns. Needs the turn
 * unpacked.
 */
export function isRecallResult(turn: TurnBody & TurnLabels): boolean {
  return turn.role === "TOOL" && (turn.content ?? "").indexOf(`<${RECALL_TAG}>`) >= 0;
}

export function queryRules(query: string): Rule[] {
  return [
    rule("query", "must not be blank", query.trim() !== ""),
    lengthRule("query", query, MAX_QUERY_LENGTH),
  ];
}

export function recallTokensRule(maxTokens: Optional<number>): Rule {
  return rangeRule("maxTokens", maxTokens, MIN_RECALL_TOKENS, MAX_RECALL_TOKENS);
}
