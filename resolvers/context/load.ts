// The two ends of loading a context, which `context` and `resume` share.

import type { Context, QueryContextArgs } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import { DEFAULT_MAX_TURNS } from "../../model/limits.js";
import { countOmitted, countTokens, withoutOrphanResults } from "../../model/window.js";
import { fail } from "../shared/fail.js";
import { checkOptionalId, checkPageSize } from "../shared/input.js";
import { isGiven } from "../shared/values.js";
import { toSession, toSummary, toTurn } from "../shared/views.js";
import type { ContextStash } from "./stash.js";

export function beginLoad(stash: ContextStash, args: Omit<QueryContextArgs, "sessionId">): void {
  if (isGiven(args.maxTokens) && args.maxTokens < 1) fail(invalidInput("maxTokens", "must be at least 1"));
  stash.customerId = checkOptionalId("customerId", args.customerId);
  stash.maxTurns = checkPageSize("maxTurns", args.maxTurns ?? DEFAULT_MAX_TURNS);
  stash.maxTokens = args.maxTokens ?? undefined;
  stash.turns = [];
}

export function finishLoad(stash: ContextStash): Context {
  const window = { summary: stash.summary, turns: withoutOrphanResults(stash.turns) };
  return {
    session: toSession(stash.meta),
    summary: window.summary ? toSummary(window.summary) : null,
    turns: window.turns.map((turn) => toTurn(turn)),
    omittedTurns: countOmitted(stash.meta, window),
    estimatedTokens: countTokens(window),
  };
}
