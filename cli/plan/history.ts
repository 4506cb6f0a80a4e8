// What a model's provider bills for the history in prompts, at one call an exchange.

import { MAX_SUMMARY_BYTES } from "../../model/summary.js";
import { CACHE_SHARES, PRICES } from "./prices.js";
import { cycleOf, mean, tokensIn, type Windowed } from "./window.js";

export interface HistoryBill {
  readonly tokensPerCall: number;
  readonly monthlyDollars: number;
}

export interface History {
  readonly uncached: HistoryBill;
  /** The same as `uncached` where a cache would cost more than it saves. */
  readonly cached: HistoryBill;
}

export function historyOf(shape: Windowed, callsPerMonth: number): History {
  const turn = tokensIn(shape.turnBytes);
  const prompts = cycleOf(shape).loads.map((turns) => tokensIn(MAX_SUMMARY_BYTES) + turns * turn);
  // Within a cycle, each prompt begins with the one before, which is read from the cache. The first
  // has a new summary, so it reads nothing.
  const withCache = prompts.map((tokens, at) => {
    const hit = prompts[at - 1] ?? 0;
    return CACHE_SHARES.read * hit + CACHE_SHARES.write * (tokens - hit);
  });
  const bill = (tokensPerCall: number): HistoryBill => ({
    tokensPerCall,
    monthlyDollars: tokensPerCall * callsPerMonth * PRICES.inputToken,
  });
  return { uncached: bill(mean(prompts)), cached: bill(Math.min(mean(prompts), mean(withCache))) };
}
