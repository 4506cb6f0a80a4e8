import { TARGET_UTILIZATION, type Bill, type Costs } from "./costs.js";
import type { History } from "./history.js";
import type { IdleBill } from "./idle.js";
import { PRICES } from "./prices.js";
import type { Quota } from "./quotas.js";
import type { Rates, Traffic } from "./rates.js";

export interface Plan {
  readonly traffic: Traffic;
  readonly perSecond: Rates;
  readonly hours: number;
  readonly monthlyDollars: Costs;
  /** On demand, by the TypeScript client and by `beginExchange` and `saveReply`. */
  readonly dollarsAMillionExchanges: { readonly client: number; readonly graphql: number };
  /** Paid whatever the traffic, on top of `monthlyDollars`. */
  readonly idle: IdleBill;
  /** The model's bill, which is no part of `monthlyDollars`. */
  readonly history: History;
  readonly quotasToRaise: Quota[];
}

const BILL_LINES: Record<keyof Bill, string> = {
  dynamodbWrites: "DynamoDB writes",
  dynamodbReads: "DynamoDB reads",
  storage: "Storage and backups",
  appSync: "AppSync",
  lambda: "Lambda",
  s3: "S3, to look for expired files",
  xRay: "X-Ray",
  total: "Total",
};

function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 2 : 0 });
}

function row(label: string, ...cells: string[]): string {
  return `${label.padEnd(42)}${cells.map((cell) => cell.padStart(14)).join("")}`.trimEnd();
}

function item(label: string, ...values: number[]): string {
  return row(`  ${label}`, ...values.map(figure));
}

export function describePlan({
  traffic,
  perSecond,
  hours,
  monthlyDollars,
  dollarsAMillionExchanges: { client, graphql },
  idle,
  history,
  quotasToRaise,
}: Plan): string {
  const { onDemand, provisioned } = monthlyDollars;
  const { uncached, cached } = history;
  return [
    `${figure(traffic.sessions)} sessions at once, each with ${figure(traffic.messagesPerMinute)} ` +
      `messages a minute of ${figure(traffic.turnBytes)} bytes, in a ${traffic.window} window` +
      (traffic.customerChat ? ", with a connected page for each" : "") +
      (traffic.overGraphql ? ", over GraphQL" : ""),
    "",
    "Each second",
    item("Turns", perSecond.turns),
    item("Write units, table", perSecond.tableWrites),
    item("  of which, purges at most", perSecond.purgeWrites),
    item("Write units, customer index", perSecond.indexWrites),
    item("Write units, sessions index", perSecond.listWrites),
    item("Read units", perSecond.reads),
    item("AppSync requests", perSecond.apiRequests),
    item("Lambda calls", perSecond.lambdaCalls),
    "",
    row(`US dollars a month, for ${figure(hours)} hours of this`, "On-demand", "Provisioned"),
    ...(Object.keys(BILL_LINES) as (keyof Bill)[]).map((line) =>
      item(BILL_LINES[line], onDemand[line], provisioned[line]),
    ),
    "",
    row("A million exchanges, on demand", "TypeScript", "Over GraphQL"),
    row("  US dollars", client.toFixed(2), graphql.toFixed(2)),
    "",
    "US dollars a month on top, even when idle",
    item("Dashboards, unless dashboards: false", idle.dashboards),
    item("Alarms", idle.alarms),
    item("Keys and secrets", idle.keysAndSecrets),
    item("Total", idle.total),
    "",
    row(`History at $${figure(PRICES.inputToken * 1e6)} a million tokens`, "Uncached", "Cached"),
    item("Tokens billed a model call", uncached.tokensPerCall, cached.tokensPerCall),
    item("US dollars a month, on top", uncached.monthlyDollars, cached.monthlyDollars),
    "",
    quotasToRaise.length > 0 ? row("Raise first", "Needed", "Default") : "AWS's default quotas are enough.",
    ...quotasToRaise.map((quota) => item(quota.name, quota.needed, quota.default)),
    "",
    `An estimate at us-east-1 prices, with provisioned capacity ${TARGET_UTILIZATION * 100}% used.`,
    "It leaves out attachments' storage and requests, agents' requests, subscriptions,",
    "logs, metrics, KMS requests, data transfer and other tokens.",
    "One AppSync request token a request is a floor: a slow or large request takes more.",
  ].join("\n");
}
