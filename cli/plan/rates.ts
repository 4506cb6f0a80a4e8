import { DEFAULT_GZIP_ABOVE_BYTES } from "../../model/limits.js";
import { browserRatesOf, NO_BROWSERS } from "./customer-chat.js";
import type { PlannedFunction } from "./lambdas.js";
import { itemBytes, purgeUnits, scheduleReads, unitsOf, type Operation, type Units } from "./units.js";
import { cycleOf, type Windowed } from "./window.js";

export interface Traffic extends Windowed {
  readonly sessions: number;
  /** In each session, counting the customer's and the bot's. */
  readonly messagesPerMinute: number;
  readonly pageContextBytes: number;
  readonly sessionMinutes: number;
  readonly guestPercent: number;
  readonly handoffPercent: number;
  readonly tracePercent: number;
  readonly customerChat?: boolean;
  /** The bot calls `beginExchange` and `saveReply`, as one in Python does. */
  readonly overGraphql?: boolean;
}

/** Each a second. */
export interface Rates extends Units {
  readonly turns: number;
  readonly exchanges: number;
  readonly apiRequests: number;
  /** The sum of `callsByFunction`. */
  readonly lambdaCalls: number;
  readonly callsByFunction: Record<PlannedFunction, number>;
  /** The share of `tableWrites` that deletes expired sessions. */
  readonly purgeWrites: number;
  readonly invalidations: number;
  /** These three are zero without `customerChat`. */
  readonly signals: number;
  readonly realtimeMessages: number;
  readonly connectionMinutes: number;
  readonly traces: number;
  readonly bucketLists: number;
  readonly storedBytes: number;
}

const SCHEDULE_RUNS = 1 / 60;
/** Closing a handoff ends its agent's subscriptions to turns and to notes. */
const INVALIDATIONS_PER_HANDOFF = 2;
/** A purge looks in both of the bucket's folders, whether or not the session had a file. */
const LISTS_PER_PURGE = 2;

export function ratesOf(traffic: Traffic): Rates {
  const turns = (traffic.sessions * traffic.messagesPerMinute) / 60;
  const calls: Record<Operation, number> = {
    start: traffic.sessions / (traffic.sessionMinutes * 60),
    append: turns,
    load: turns / 2,
    summary: turns / cycleOf(traffic).folded,
  };

  const guests = traffic.guestPercent / 100;
  const guest = unitsOf({ ...traffic, signedIn: false });
  const customer = unitsOf({ ...traffic, signedIn: true });
  const purge = purgeUnits({ ...traffic, signedIn: true }, turns / calls.start, calls.summary / calls.start);
  const total = (unit: keyof Units): number =>
    (Object.keys(calls) as Operation[]).reduce(
      (sum, name) => sum + calls[name] * (guests * guest[name][unit] + (1 - guests) * customer[name][unit]),
      // Sessions expire as fast as they start.
      calls.start * purge[unit],
    );

  const bytes = itemBytes({ ...traffic, signedIn: true });
  const gzipCalls = traffic.turnBytes > DEFAULT_GZIP_ABOVE_BYTES ? calls.append + calls.load : 0;
  const handoffs = traffic.handoffPercent / 100;
  const browsers = traffic.customerChat
    ? browserRatesOf({
        pages: traffic.sessions,
        sessionMinutes: traffic.sessionMinutes,
        exchanges: turns / 2,
        metaWrites: calls.append + (traffic.window === "stable" ? calls.summary : 0),
        handoffs: calls.start * handoffs,
      })
    : NO_BROWSERS;
  // Each turn is one request from the bot. The exchange function then makes the same requests as
  // the TypeScript client.
  const exchangeCalls = traffic.overGraphql ? turns : 0;
  // A load shares its request with the append before it.
  const apiRequests = calls.start + calls.append + exchangeCalls + browsers.apiRequests;
  const callsByFunction = {
    Summaries: calls.summary,
    Gzip: gzipCalls,
    // A batch of the stream holds many expiries, but they are purged one after another.
    Stream: calls.start + browsers.signals,
    Tokens: browsers.tokenCalls,
    Handoffs: SCHEDULE_RUNS,
    Exchange: exchangeCalls,
  };
  return {
    turns,
    exchanges: turns / 2,
    tableWrites: total("tableWrites"),
    indexWrites: total("indexWrites"),
    listWrites: total("listWrites"),
    reads: total("reads") + browsers.reads + SCHEDULE_RUNS * scheduleReads(traffic.sessions * handoffs),
    apiRequests,
    lambdaCalls: Object.values(callsByFunction).reduce((sum, each) => sum + each),
    callsByFunction,
    purgeWrites: calls.start * purge.tableWrites,
    invalidations: calls.start * handoffs * INVALIDATIONS_PER_HANDOFF,
    signals: browsers.signals,
    realtimeMessages: browsers.realtimeMessages,
    connectionMinutes: browsers.connectionMinutes,
    bucketLists: calls.start * LISTS_PER_PURGE,
    traces: (apiRequests * traffic.tracePercent) / 100,
    storedBytes:
      calls.start * bytes.meta + turns * (bytes.turn + bytes.responseId) + calls.summary * bytes.summary,
  };
}
