import { Duration } from "aws-cdk-lib";
import { GraphWidget, type DashboardProps, type IMetric } from "aws-cdk-lib/aws-cloudwatch";
import { CUSTOMER_INDEX, HANDOFF_INDEX, SESSIONS_INDEX } from "../../model/keys.js";
import * as names from "../../model/metrics.js";
import { math, type MemoryMetrics } from "./metrics.js";

const PERCENTILES = ["p50", "p95", "p99"];
const HOUR = Duration.hours(1);

function graph(title: string, left: IMetric[], width = 8): GraphWidget {
  return new GraphWidget({ title, left, width, leftYAxis: { min: 0, showUnits: false } });
}

export function latencyDashboard(metrics: MemoryMetrics): DashboardProps {
  const byAge = (statistic: string): IMetric[] =>
    names.SESSION_AGES.map(({ label }) =>
      metrics
        .custom(names.MEMORY_LOAD_LATENCY, statistic, { [names.SESSION_AGE_DIMENSION]: label })
        .with({ label }),
    );
  const percentilesOf = (name: string): IMetric[] =>
    PERCENTILES.map((label) => metrics.custom(name, label).with({ label }));
  const requests = PERCENTILES.map((label) => metrics.api("Latency", label).with({ label }));
  const calls = ["Query", "GetItem", "PutItem", "UpdateItem"].map((Operation) =>
    metrics.table("SuccessfulRequestLatency", "Average", { Operation }).with({ label: Operation }),
  );
  const tokens = names.TOKEN_METRICS;
  const hitRate = math("Input tokens read from the cache", "100 * cached / prompts", {
    cached: metrics.custom(tokens.cacheReadTokens),
    prompts: metrics.custom(tokens.inputTokens),
  });
  return {
    widgets: [
      PERCENTILES.map((statistic) =>
        graph(`Context load by session age, ${statistic} (ms)`, byAge(statistic)),
      ),
      [
        graph("Context load (ms)", percentilesOf(names.MEMORY_LOAD_LATENCY)),
        graph("API requests (ms)", requests),
        graph("DynamoDB calls, mean (ms)", calls),
      ],
      [
        graph("Prompt cache hit rate (%)", [hitRate], 12),
        graph(
          "Model tokens",
          Object.values(tokens).map((name) => metrics.custom(name)),
          12,
        ),
      ],
      [
        graph("Wait for an agent (s)", [
          ...percentilesOf(names.HANDOFF_WAIT_SECONDS),
          metrics.custom(names.LONGEST_WAIT_SECONDS, "Maximum").with({ label: "Longest now" }),
        ]),
        graph("Handling time (s)", percentilesOf(names.HANDOFF_HANDLING_SECONDS)),
        graph("Customers waiting", [metrics.custom(names.HANDOFFS_WAITING, "Maximum")]),
      ],
      [
        graph(
          "Mean rating, by hour",
          [metrics.custom(names.HANDOFF_RATING, "Average").with({ period: HOUR })],
          12,
        ),
        graph(
          "Ratings, by hour",
          [metrics.custom(names.HANDOFF_RATING, "SampleCount").with({ period: HOUR })],
          12,
        ),
      ],
    ],
  };
}

export function writesDashboard(metrics: MemoryMetrics): DashboardProps {
  const consumed = (index?: string): IMetric => metrics.part("ConsumedWriteCapacityUnits", index);
  const parts = [undefined, CUSTOMER_INDEX, HANDOFF_INDEX, SESSIONS_INDEX];
  const amplification = math(
    "All units for each on the table",
    "SUM([base, customers, handoffs, sessions]) / base",
    {
      base: consumed(),
      customers: consumed(CUSTOMER_INDEX),
      handoffs: consumed(HANDOFF_INDEX),
      sessions: consumed(SESSIONS_INDEX),
    },
  );
  const throttles = parts.map((index) =>
    metrics.part("WriteThrottleEvents", index).with({ label: index ?? "Table" }),
  );
  const saves = [names.SAVES_QUEUED, names.SAVES_REPLAYED, names.SAVES_DROPPED, names.SAVES_FAILED];
  return {
    widgets: [
      parts.map((index) =>
        graph(
          `Write units a second: ${index ?? "table"}`,
          [
            math("Consumed", "units / PERIOD(units)", { units: consumed(index) }),
            metrics.part("ProvisionedWriteCapacityUnits", index, "Average").with({ label: "Provisioned" }),
          ],
          6,
        ),
      ),
      [
        graph("Index amplification", [amplification]),
        graph("Throttled writes", throttles),
        graph(
          "Write-behind",
          saves.map((name) => metrics.custom(name)),
        ),
      ],
    ],
  };
}

export function errorsDashboard(metrics: MemoryMetrics): DashboardProps {
  // Errors are mostly zero, which gives anomaly detection nothing to learn from.
  const againstBaseline = (title: string, errors: IMetric): GraphWidget =>
    graph(title, [
      math("Errors a minute", "FILL(errors, 0)", { errors }),
      math("Baseline: the mean over the time shown", "TIME_SERIES(AVG(FILL(errors, 0)))", { errors }),
    ]);
  return {
    defaultInterval: Duration.days(1),
    widgets: [
      [
        againstBaseline("DynamoDB system errors", metrics.systemErrors()),
        againstBaseline("DynamoDB user errors, whole account", metrics.userErrors()),
        againstBaseline("Context loads that failed", metrics.custom(names.MEMORY_LOAD_FAILURE)),
      ],
      [
        againstBaseline("API 5XX", metrics.api("5XXError")),
        againstBaseline("API 4XX", metrics.api("4XXError")),
        againstBaseline("Resolver errors", metrics.resolverErrors()),
      ],
    ],
  };
}

export function lifecycleDashboard(metrics: MemoryMetrics): DashboardProps {
  const hourly = (name: string): IMetric => metrics.custom(name).with({ period: HOUR });
  const [created, expired] = [hourly(names.SESSIONS_CREATED), hourly(names.SESSIONS_EXPIRED)];
  const growth = math(
    "Sessions",
    "RUNNING_SUM(FILL(created, 0) - FILL(expired, 0))",
    { created, expired },
    HOUR,
  );
  const erasureAge = metrics.custom(names.ERASURE_AGE_SECONDS, "Maximum").with({ period: HOUR });
  return {
    defaultInterval: Duration.days(14),
    widgets: [
      [
        graph("Sessions created and expired, an hour", [created, expired], 12),
        graph("Votes, an hour", [hourly(names.VOTES_UP), hourly(names.VOTES_DOWN)], 12),
      ],
      [
        graph("Created less expired, over the time shown", [growth], 12),
        graph("Oldest unfinished erasure (s)", [erasureAge], 12),
      ],
    ],
  };
}
