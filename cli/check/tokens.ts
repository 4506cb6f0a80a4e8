// AppSync's quota is in request tokens. A request takes at least one, and each reply says how many it took.

import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";

export interface TokensConsumed {
  readonly requests: number;
  readonly total: number;
  readonly most: number;
}

const REPLIES = "http.client.response.finish";
const HEADER = "x-amzn-appsync-tokensconsumed";

/**
 * Starts counting this process's request tokens. Call the result to stop and get the totals, or
 * null if no reply had the header.
 */
export function countTokens(): () => TokensConsumed | null {
  const counts: number[] = [];
  const listener = (message: unknown): void => {
    const count = Number((message as { response: IncomingMessage }).response.headers[HEADER]);
    if (count > 0) counts.push(count);
  };
  subscribe(REPLIES, listener);
  return () => {
    unsubscribe(REPLIES, listener);
    if (counts.length === 0) return null;
    return {
      requests: counts.length,
      total: counts.reduce((sum, count) => sum + count),
      most: Math.max(...counts),
    };
  };
}
