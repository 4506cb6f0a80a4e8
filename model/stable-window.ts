// A provider caches the exact beginning of a prompt, so a window that slides with each exchange
// never hits the cache. A stable window is the newest summary and every turn after it, so it only
// grows, up to a size called the high mark. Then, between two exchanges, the summary takes a
// "step": it absorbs the oldest turns until the window is a quarter of that size.

import type { QueryContextArgs, WindowKind } from "./api.js";
import { isFinal } from "./final-reply.js";
import type { HighMark, MetaItem, TurnBody, TurnItem, TurnLabels } from "./items.js";
import { DEFAULT_MAX_TURNS } from "./limits.js";
import { UNSUMMARIZED_TURNS } from "./summary.js";
import { countTokens } from "./window.js";

export const DEFAULT_HIGH_MARK: HighMark = { turns: 40, tokens: 16000 };
const SHARE_LEFT_BY_A_STEP = 0.25;

/** While the summariser is late or down the window grows to this, and only then slides. */
export const MAX_STABLE_TURNS = 400;

export function isAtHighMark(mark: HighMark, turns: number, tokens: number): boolean {
  return turns >= mark.turns || tokens >= mark.tokens;
}

/** Whether the turn that META has just counted calls for a step. */
export function isStepDue(meta: MetaItem, turn: TurnLabels & TurnBody): boolean {
  const mark = meta.stable_window;
  if (!mark) return false;
  const turns = meta.turn_count - (meta.summarized_turns ?? 0);
  const tokens = meta.window_tokens ?? 0;
  const isFinalReply = isFinal({ role: turn.role, toolCalls: turn.tool_calls, partial: turn.partial_reply });
  if (isFinalReply || turn.role === "AGENT") return isAtHighMark(mark, turns, tokens);
  // A step normally waits for a reply. In case none ever comes, a customer's message starts one at
  // twice the high mark.
  return turn.role === "USER" && isAtHighMark(mark, turns / 2, tokens / 2);
}

type Counted = Pick<TurnItem, "role" | "tokens">;

/** How many of a window's turns a step folds into the summary. It keeps at least the last exchange. */
export function turnsToFold(window: Counted[], mark: HighMark): number {
  let turnsLeft = window.length;
  let tokensLeft = countTokens({ turns: window });
  let count = -1;
  let isLowEnough = false;
  for (const turn of window) {
    if (turn.role === "USER" && !isLowEnough) {
      count = window.length - turnsLeft;
      isLowEnough =
        turnsLeft <= mark.turns * SHARE_LEFT_BY_A_STEP && tokensLeft <= mark.tokens * SHARE_LEFT_BY_A_STEP;
    }
    turnsLeft -= 1;
    tokensLeft -= turn.tokens;
  }
  return count < 0 ? Math.max(0, window.length - UNSUMMARIZED_TURNS) : count;
}

/**
 * `turnsToFold` for a summary that someone has asked for: all but the newest few turns, stopping
 * before a customer's message if there is one.
 */
export function turnsToFoldNow(window: Counted[]): number {
  const most = Math.max(0, window.length - UNSUMMARIZED_TURNS);
  const message = window
    .slice(0, most + 1)
    .map((turn) => turn.role)
    .lastIndexOf("USER");
  return message < 0 ? most : message;
}

export interface WindowLimits {
  /** The window starts after the summary. */
  readonly isStable: boolean;
  readonly maxTurns: number;
  readonly maxTokens: number | undefined;
}

export type WindowArgs = Pick<QueryContextArgs, "window" | "maxTurns" | "maxTokens">;

export function windowKindOf(meta: MetaItem): WindowKind {
  return meta.stable_window ? "STABLE" : "SLIDING";
}

/**
 * A caller that gives `maxTurns` or `maxTokens` gets a sliding window. One that gives nothing gets
 * the kind that the session has, `own`.
 */
export function limitsOf(args: WindowArgs, own?: WindowKind | null): WindowLimits {
  const kind = args.window ?? (args.maxTurns || args.maxTokens ? "SLIDING" : own);
  if (kind === "STABLE") return { isStable: true, maxTurns: MAX_STABLE_TURNS, maxTokens: undefined };
  return {
    isStable: false,
    maxTurns: args.maxTurns ?? DEFAULT_MAX_TURNS,
    maxTokens: args.maxTokens ?? undefined,
  };
}
