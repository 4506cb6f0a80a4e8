import { LAMBDA_SECONDS } from "./prices.js";
import type { Rates } from "./rates.js";

export interface Quota {
  readonly name: string;
  readonly needed: number;
  readonly default: number;
}

/** The defaults that this load exceeds, the furthest exceeded first. */
export function quotasToRaise(rates: Rates): Quota[] {
  const quotas: [name: string, needed: number, limit: number][] = [
    ["DynamoDB write units, table", rates.tableWrites, 40_000],
    ["DynamoDB write units, customer index", rates.indexWrites, 40_000],
    ["DynamoDB read units, table", rates.reads, 40_000],
    ["Warm throughput of a new table, writes", rates.tableWrites, 4000],
    ["Warm throughput of a new index, writes", rates.indexWrites, 4000],
    ["Warm throughput of a new table, reads", rates.reads, 12_000],
    // 10,000 in the largest Regions. A request takes at least one token.
    ["AppSync request tokens, at least", rates.apiRequests, 5000],
    ["AppSync inbound messages", rates.turns + rates.signals, 10_000],
    ["AppSync invalidations (cannot be raised)", rates.invalidations, 100],
    ["Lambda concurrency", rates.lambdaCalls * LAMBDA_SECONDS, 1000],
  ];
  return quotas
    .filter(([, needed, limit]) => needed > limit)
    .map(([name, needed, limit]) => ({ name, needed: Math.ceil(needed), default: limit }))
    .sort((a, b) => b.needed / b.default - a.needed / a.default);
}
