// How far a run moves a session's summary, and what META must know of that if its window is stable.
// See model/stable-window.ts.

import { UpdateCommand } from "@aws-sdk/lib-dynamodb";
import type { MetaItem, SummaryItem, TurnItem } from "../../model/items.js";
import { metaKey, turnIdOf } from "../../model/keys.js";
import { isAtHighMark, turnsToFold, turnsToFoldNow } from "../../model/stable-window.js";
import { UNSUMMARIZED_TURNS } from "../../model/summary.js";
import { countTokens } from "../../model/window.js";
import { conditionHeld, dynamodb, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { turnsBetween } from "../shared/turns.js";

/**
 * `never` only repairs the current summary. `ifDue` and `now` differ only for a stable window,
 * where `ifDue` waits for the high mark.
 */
export type Advance = "never" | "ifDue" | "now";

export type Uncovered = Pick<TurnItem, "role" | "tokens"> & { readonly id: string };

export async function turnsAfter(meta: MetaItem, throughTurnId: string): Promise<Uncovered[]> {
  const turns = [];
  for await (const turn of turnsBetween(meta, throughTurnId)) {
    turns.push({ id: turnIdOf(turn), role: turn.role, tokens: turn.tokens });
  }
  return turns;
}

/** The id of the last turn to fold in, if there is any. */
export function nextThrough(
  { stable_window: mark }: MetaItem,
  uncovered: Uncovered[],
  advance: Advance,
): string | undefined {
  if (advance === "never") return undefined;
  if (!mark) return uncovered.at(-1 - UNSUMMARIZED_TURNS)?.id;
  if (advance === "now") return uncovered[turnsToFoldNow(uncovered) - 1]?.id;
  const isDue = isAtHighMark(mark, uncovered.length, countTokens({ turns: uncovered }));
  return isDue ? uncovered[turnsToFold(uncovered, mark) - 1]?.id : undefined;
}

/**
 * Writes the window's size to META. An append reads no summary, so it tells from these two numbers
 * whether a step is due.
 */
export async function recordWindow(meta: MetaItem, summary: SummaryItem | undefined): Promise<void> {
  if (!meta.stable_window) return;
  const window = await turnsAfter(meta, summary?.through_turn_id ?? "");
  const update = new UpdateCommand({
    TableName: SESSIONS_TABLE,
    Key: metaKey(meta.session_id),
    UpdateExpression: "SET summarized_turns = :turns, window_tokens = :tokens",
    ConditionExpression: "generation = :generation AND attribute_not_exists(erased_at)",
    ExpressionAttributeValues: {
      ":turns": summary ? summary.turn_count + summary.shortfall : 0,
      ":tokens": countTokens({ turns: window }),
      ":generation": meta.generation,
    },
  });
  await conditionHeld(dynamodb.send(update));
}
