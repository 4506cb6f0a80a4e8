// Each alarm has a section in docs/operations.md, under its name.

import type { IMetric } from "aws-cdk-lib/aws-cloudwatch";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { CUSTOMER_INDEX, HANDOFF_INDEX, SESSIONS_INDEX } from "../../model/keys.js";
import {
  ERASURE_AGE_SECONDS,
  LONGEST_WAIT_SECONDS,
  MEMORY_LOAD_FAILURE,
  MEMORY_LOAD_LATENCY,
  SAVES_FAILED,
  SUMMARY_FALLBACK,
} from "../../model/metrics.js";
import type { WorkQueue } from "../queues.js";
import { math, PERIOD, total, type MemoryMetrics } from "./metrics.js";

export interface AlarmSpec {
  readonly name: string;
  readonly meaning: string;
  readonly metric: IMetric;
  readonly above: number;
  /** `[3, 5]` alarms when 3 of the last 5 minutes breach. */
  readonly minutes: readonly [number, number];
}

const SUSTAINED = [3, 5] as const;
/** A failed message comes back every 6 minutes, and the alarm must not clear in between. */
const EVEN_ONCE = [1, 15] as const;
const PEAK = { statistic: "Maximum", period: PERIOD };

export function tableAlarms(metrics: MemoryMetrics, otherRegions: readonly string[]): AlarmSpec[] {
  const parts = {
    Table: undefined,
    CustomerIndex: CUSTOMER_INDEX,
    HandoffIndex: HANDOFF_INDEX,
    SessionsIndex: SESSIONS_INDEX,
  };
  return [
    ...Object.entries(parts).map(([name, index]) => ({
      name: `${name}Throttles`,
      meaning: `DynamoDB is throttling ${index ?? "the sessions table"}.`,
      metric: metrics.throttles(index),
      above: 0,
    })),
    { name: "SystemErrors", meaning: "DynamoDB is failing.", metric: metrics.systemErrors(), above: 0 },
    {
      name: "UserErrors",
      meaning: "DynamoDB is rejecting requests, to any table of this account and Region.",
      metric: metrics.userErrors(),
      above: 10,
    },
    ...otherRegions.map((region) => ({
      name: `ReplicationLag-${region}`,
      meaning: `Writes take over 30 seconds to reach ${region}.`,
      metric: metrics.table("ReplicationLatency", "Average", { ReceivingRegion: region }),
      above: 30_000,
    })),
  ].map((spec) => ({ ...spec, minutes: SUSTAINED }));
}

/**
 * The API's p99 latency, or 0 unless over 1% of requests are slow outside the exchange function.
 * `beginExchange` can rightly wait seconds for another message's tool.
 */
function latencyApartFromWaits(metrics: MemoryMetrics, exchange: IFunction): IMetric {
  const countOverASecond = "TC(1000:)";
  return math("p99", "IF(slow - FILL(waits, 0) > requests / 100, latency, 0)", {
    latency: metrics.api("Latency", "p99"),
    requests: metrics.api("Latency", "SampleCount"),
    slow: metrics.api("Latency", countOverASecond),
    waits: exchange.metric("Duration", { statistic: countOverASecond, period: PERIOD }),
  });
}

export function requestAlarms(metrics: MemoryMetrics, exchange: IFunction): AlarmSpec[] {
  return [
    { name: "ApiErrors", meaning: "AppSync is failing.", metric: metrics.api("5XXError"), above: 0 },
    {
      name: "ApiThrottles",
      meaning: "AppSync is throttling or rejecting requests.",
      // No metric counts throttles alone, and anyone can cause a few with a request that has no credentials.
      metric: metrics.api("4XXError"),
      above: 10,
    },
    {
      name: "ApiLatency",
      meaning: "The API's p99 latency is over a second.",
      metric: latencyApartFromWaits(metrics, exchange),
      above: 1000,
    },
    {
      name: "ResolverErrors",
      meaning: "Over 5% of requests end in a GraphQL error.",
      metric: math("Percent of requests", "IF(errors >= 5, 100 * errors / requests, 0)", {
        errors: metrics.resolverErrors(),
        requests: metrics.api("Latency", "SampleCount"),
      }),
      above: 5,
    },
    {
      name: "LoadLatency",
      meaning: "The p99 time to load a context is over 500 ms.",
      metric: metrics.custom(MEMORY_LOAD_LATENCY, "p99"),
      above: 500,
    },
    {
      name: "LoadFailures",
      meaning: "Over 1% of chats get a cached or empty context.",
      metric: math("Percent of loads", "100 * failed / (failed + FILL(loaded, 0))", {
        failed: metrics.custom(MEMORY_LOAD_FAILURE),
        loaded: metrics.custom(MEMORY_LOAD_LATENCY, "SampleCount"),
      }),
      above: 1,
    },
    {
      name: "LongestWait",
      meaning: "A customer has waited over 10 minutes for an agent.",
      metric: metrics.custom(LONGEST_WAIT_SECONDS, "Maximum"),
      above: 600,
    },
  ].map((spec) => ({ ...spec, minutes: SUSTAINED }));
}

export function dataAlarms(metrics: MemoryMetrics, queues: WorkQueue[]): AlarmSpec[] {
  return [
    {
      name: "SavesFailed",
      meaning: "Neither the API nor the queue took a turn.",
      metric: metrics.custom(SAVES_FAILED),
      above: 0,
    },
    {
      name: "ErasureOverdue",
      meaning: "An erasure is unfinished after an hour.",
      metric: metrics.custom(ERASURE_AGE_SECONDS, "Maximum"),
      above: 3600,
    },
    {
      name: "EventsDropped",
      meaning: "AppSync did not deliver an event to its subscribers.",
      metric: total(
        "Events dropped",
        "events",
        ["InboundMessageDropped", "PublishDataMessageServerError"].map((name) => metrics.api(name)),
      ),
      above: 0,
    },
    {
      name: "InvalidationsDropped",
      meaning: "AppSync left open a subscription that should have ended.",
      metric: metrics.api("InvalidationRequestDropped"),
      above: 0,
    },
    ...queues.flatMap(({ node, queue, deadLetters }) => [
      {
        name: `${node.id}Age`,
        meaning: `A message has been in the ${node.id} queue for over 10 minutes.`,
        metric: queue.metricApproximateAgeOfOldestMessage(PEAK),
        above: 600,
      },
      {
        name: `${node.id}DeadLetters`,
        meaning: `The ${node.id} queue has given up on a message.`,
        metric: deadLetters.metricApproximateNumberOfMessagesVisible(PEAK),
        above: 0,
      },
    ]),
  ].map((spec) => ({ ...spec, minutes: EVEN_ONCE }));
}

export function modelAlarm(metrics: MemoryMetrics): AlarmSpec {
  return {
    name: "SummaryFallbacks",
    meaning: "Most summaries are excerpts, because the model fails.",
    metric: metrics.custom(SUMMARY_FALLBACK, "Average"),
    above: 0.5,
    // A quiet stack has no summary in most minutes.
    minutes: [3, 60],
  };
}

export function exchangeAlarms(exchange: IFunction): AlarmSpec[] {
  return ["Errors", "Throttles"].map((kind) => ({
    name: `Exchange${kind}`,
    meaning: `Lambda reports ${kind.toLowerCase()} in the function behind beginExchange and saveReply.`,
    metric: exchange.metric(kind, { statistic: "Sum", period: PERIOD }),
    above: 0,
    minutes: SUSTAINED,
  }));
}

export function functionAlarms(
  functions: IFunction[],
  streamConsumer?: IFunction,
  signalsChanges = false,
): AlarmSpec[] {
  return [
    ...["Errors", "Throttles"].map((kind) => ({
      name: `Function${kind}`,
      meaning: `Lambda reports ${kind.toLowerCase()} in the memory's functions.`,
      metric: total(
        kind,
        "lambda",
        functions.map((lambda) => lambda.metric(kind, { statistic: "Sum" })),
      ),
      above: 0,
    })),
    ...(streamConsumer ? [streamConsumer] : []).map((consumer) => ({
      name: "StreamAge",
      meaning: signalsChanges
        ? "Customers hear of changes over a minute late."
        : "The purge of expired sessions is over an hour behind.",
      metric: consumer.metric("IteratorAge", PEAK),
      above: signalsChanges ? 60_000 : 3_600_000,
    })),
  ].map((spec) => ({ ...spec, minutes: SUSTAINED }));
}
