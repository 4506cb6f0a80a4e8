// The input checks and the result that `context` and `resume` share.

import type { Context, QueryContextArgs } from "../../model/api.js";
import type { MetaItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import { idRule, windowRules } from "../../model/rules.js";
import { limitsOf, windowKindOf, type WindowLimits } from "../../model/stable-window.js";
import { countShown, countTokens, isForModels, pairedUp } from "../../model/window.js";
import { enforce } from "../shared/input.js";
import { toSession, toSummary, toTurn } from "../shared/views.js";
import type { Texts } from "../turns/stash.js";
import type { Load } from "./stash.js";

export function checkLoad(args: Omit<QueryContextArgs, "sessionId">, consistent: boolean): Load {
  enforce(windowRules(args).concat([idRule("customerId", args.customerId)]));
  return {
    customerId: args.customerId ?? undefined,
    asked: { window: args.window, maxTurns: args.maxTurns, maxTokens: args.maxTokens },
    consistent,
  };
}

export function limitsFor(meta: MetaItem, load: Load): WindowLimits {
  return limitsOf(load.asked, windowKindOf(meta));
}

export function toContext(meta: MetaItem, texts: Texts & Load): Context {
  const paired = pairedUp(texts.turns);
  const turns = paired.turns;
  const summary = texts.summary ? toSummary(texts.summary) : null;
  // For `omittedTurns`. A stable window omits no turn that it read. A sliding one omits a tool's
  // result whose call fell outside it.
  const shown = limitsFor(meta, texts).isStable
    ? texts.turns
    : turns.concat(texts.turns.filter((turn) => !isForModels(turn)));
  const ids = shown.map((turn) => turnIdOf(turn));
  return {
    session: toSession(meta),
    summary,
    turns: turns.map((turn) => toTurn(turn)),
    strayResults: paired.strayResults.map((turn) => toTurn(turn)),
    omittedTurns: Math.max(0, meta.turn_count - countShown(summary, ids)),
    estimatedTokens: countTokens({ summary: texts.summary, turns }),
  };
}
