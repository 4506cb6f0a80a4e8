// What `customerChat` adds when every session has one page open, with the widget's store in it.

import { TOKEN_SECONDS } from "../../model/customer-token.js";

/** Each a second. */
export interface BrowserRates {
  /**
   * A signal is at most one call of the stream's consumer and one request. Under load, signals
   * share both.
   */
  readonly signals: number;
  readonly apiRequests: number;
  readonly reads: number;
  /** Signals that reach a page, and its connects and subscribes, which are priced alike. */
  readonly realtimeMessages: number;
  readonly connectionMinutes: number;
  readonly tokenCalls: number;
}

export const NO_BROWSERS: BrowserRates = {
  signals: 0,
  apiRequests: 0,
  reads: 0,
  realtimeMessages: 0,
  connectionMinutes: 0,
  tokenCalls: 0,
};

export interface Activity {
  readonly pages: number;
  readonly sessionMinutes: number;
  /** These three are each a second. */
  readonly exchanges: number;
  readonly metaWrites: number;
  readonly handoffs: number;
}

/** `updates` reads META and the new turns, consistently. */
const POLL_READS = 2;
const LOBBY_READS = 0.5;
/** A request, a claim and a close each write META. */
const MOVES_PER_HANDOFF = 3;
/** An assumption: two minutes in line, at a poll every five seconds. */
const POLLS_IN_LINE = 24;

export function browserRatesOf({
  pages,
  sessionMinutes,
  exchanges,
  metaWrites,
  handoffs,
}: Activity): BrowserRates {
  const minutes = pages / 60;
  const visits = minutes / sessionMinutes;
  const tokens = visits * Math.ceil((sessionMinutes * 60) / TOKEN_SECONDS);
  const signals = metaWrites + handoffs * MOVES_PER_HANDOFF;
  const pollsInLine = handoffs * POLLS_IN_LINE;
  // A page reads as it connects, after each signal, at the end of each reply, and after a minute without a signal.
  const polls = visits + signals + exchanges + pollsInLine + Math.max(0, minutes - signals);
  return {
    signals,
    apiRequests: signals + polls + tokens,
    reads: polls * POLL_READS + pollsInLine * LOBBY_READS + tokens + visits,
    realtimeMessages: signals + 2 * visits,
    connectionMinutes: minutes,
    // Signed once, and checked once before AppSync has the answer cached.
    tokenCalls: 2 * tokens,
  };
}
