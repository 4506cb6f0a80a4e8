import type { MetaItem, SummaryItem, TurnItem } from "../../../model/items.js";
import { END, turnIdOf, turnPrefix } from "../../../model/keys.js";
import { DEFAULT_MAX_TURNS } from "../../../model/limits.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import { justAfter, sortsAfter } from "../../../model/turn-id.js";
import { fitWindow } from "../../../model/window.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { keyRange, type Query, type QueryResult } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import type { Texts } from "../../turns/stash.js";
import { limitsFor } from "../load.js";
import type { Head, Load } from "../stash.js";

type Ctx = Step<Load & Head, Texts, QueryResult<TurnItem>>;

/**
 * When a session's window changes from sliding to stable, its summary already covers turns that the
 * last prompt showed in full. This many of them stay in the window until the first step, or the
 * next prompt would have only excerpts of what was just said.
 */
const CARRIED_OVER = DEFAULT_MAX_TURNS;
/** Room for turns that are stored but that META had not counted when it was read. */
const UNCOUNTED = 20;

function limitWithCarryOver(meta: MetaItem, summary: SummaryItem): number {
  return Math.max(0, meta.turn_count - summary.turn_count) + CARRIED_OVER + UNCOUNTED;
}

export function request(ctx: Ctx): Query {
  const head = ctx.stash.head;
  if (!head) skip(ctx, { turns: [] });
  const limits = limitsFor(head.meta, ctx.stash);
  const summary = limits.isStable ? head.summary : undefined;
  const prefix = turnPrefix(head.meta.generation);
  const from = summary?.is_step ? justAfter(summary.through_turn_id) : "";
  return {
    operation: "Query",
    query: keyRange(head.meta.session_id, `${prefix}${from}`, `${prefix}${END}`),
    scanIndexForward: false,
    consistentRead: ctx.stash.consistent,
    limit:
      summary && !summary.is_step
        ? Math.min(limits.maxTurns, limitWithCarryOver(head.meta, summary))
        : limits.maxTurns,
  };
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const head = ctx.stash.head;
  if (!head) return give(ctx, { turns: [] });
  const limits = limitsFor(head.meta, ctx.stash);
  const start = limits.isStable ? (head.summary?.through_turn_id ?? "") : "";
  const turns = ctx.result.items.filter((turn) => !isTurnRewound(head.meta, turn));
  const count = turns.filter((turn) => sortsAfter(turnIdOf(turn), start)).length + CARRIED_OVER;
  return give(ctx, fitWindow(turns.slice(0, count), head.summary, limits.maxTokens));
}
