// What a call to a model used, with one meaning for every provider: `inputTokens` includes the cached ones.

import type { UsageInput } from "../../../model/api.js";
import { MAX_GRAPHQL_INT } from "../../../model/limits.js";
import type { TurnDraft } from "../types.js";
import { storableName } from "./fit.js";

/** Undefined if the response counted nothing. */
export type UsageRead = UsageInput | undefined;

/** As a response gave them, so any may be missing or odd. */
interface Reported {
  readonly model?: unknown;
  readonly input: unknown;
  readonly output: unknown;
  readonly cacheRead: unknown;
  readonly cacheWrite: unknown;
  /** The provider leaves the cached tokens out of `input`. */
  readonly isCacheApart?: boolean;
}

/** One call to a model, in a framework's record of a run. */
export interface ModelCall {
  readonly callIds: readonly unknown[];
  readonly usage: UsageRead;
}

export function countOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? Math.min(Math.round(value), MAX_GRAPHQL_INT) : 0;
}

export function withModel(usage: UsageInput, model: unknown): UsageInput {
  return !usage.model && typeof model === "string" && model
    ? { ...usage, model: storableName(model) }
    : usage;
}

export function usageOf({ model, input, output, cacheRead, cacheWrite, isCacheApart }: Reported): UsageRead {
  const cache = { cacheReadTokens: countOf(cacheRead), cacheWriteTokens: countOf(cacheWrite) };
  const cached = cache.cacheReadTokens + cache.cacheWriteTokens;
  // A gateway can pass one provider's counts on in another's shape.
  const isApart = Boolean(isCacheApart) || cached > countOf(input);
  const inputTokens = countOf(countOf(input) + (isApart ? cached : 0));
  const outputTokens = countOf(output);
  return inputTokens + outputTokens > 0
    ? withModel({ inputTokens, outputTokens, ...cache }, model)
    : undefined;
}

/** A response's usage goes on the last of its turns that the model wrote, so that it counts once. */
export function withUsage(turns: TurnDraft[], usage: UsageRead): TurnDraft[] {
  const last = turns.findLast(({ role }) => role === "ASSISTANT");
  return usage ? turns.map((turn) => (turn === last ? { ...turn, usage } : turn)) : turns;
}

/** For the turns of a run, which may be only its latest. Each is matched from the end, since models reuse ids. */
export function usagesOf(turns: readonly TurnDraft[], calls: readonly ModelCall[]): UsageRead[] {
  const left = [...calls];
  const take = ({ role, toolCalls }: TurnDraft): UsageRead => {
    const id = toolCalls?.[0]?.id;
    const at = left.findLastIndex(({ callIds }) => id === undefined || callIds.includes(id));
    return role === "ASSISTANT" && at >= 0 ? left.splice(at)[0]?.usage : undefined;
  };
  return turns.toReversed().map(take).reverse();
}
