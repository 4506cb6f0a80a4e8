import type { UsageInput } from "../../model/api.js";
import {
  MEMORY_LOAD_LATENCY,
  METRIC_NAMESPACE,
  SESSION_AGE_DIMENSION,
  SESSION_AGES,
  TABLE_DIMENSION,
  TOKEN_METRICS,
} from "../../model/metrics.js";

/** One value in CloudWatch's embedded metric format. */
export type MetricRecord = Readonly<Record<string, unknown>>;
export type MetricsSink = (record: MetricRecord) => void;

/** Not `console.log`, which Lambda can wrap in a format that hides the record from CloudWatch. */
function toStdout(record: MetricRecord): void {
  process.stdout.write(`${JSON.stringify(record)}\n`);
}

export class Metrics {
  constructor(
    private readonly table = "unknown",
    private readonly sink: MetricsSink | false = toStdout,
  ) {}

  count(name: string, properties: MetricRecord = {}): void {
    this.emit([{ Name: name, Unit: "Count" }], [], { ...properties, [name]: 1 });
  }

  loadLatency(milliseconds: number, sessionCreatedAt: string): void {
    const ageSeconds = (Date.now() - Date.parse(sessionCreatedAt)) / 1000;
    this.emit(
      [{ Name: MEMORY_LOAD_LATENCY, Unit: "Milliseconds" }],
      [[TABLE_DIMENSION, SESSION_AGE_DIMENSION]],
      {
        [SESSION_AGE_DIMENSION]: SESSION_AGES.find(({ underSeconds }) => ageSeconds < underSeconds)?.label,
        [MEMORY_LOAD_LATENCY]: milliseconds,
      },
    );
  }

  usage(usage: UsageInput): void {
    const counts = Object.entries(TOKEN_METRICS).map(
      ([field, name]) => [name, usage[field as keyof typeof TOKEN_METRICS] ?? 0] as const,
    );
    this.emit(
      counts.map(([Name]) => ({ Name, Unit: "Count" })),
      [],
      Object.fromEntries(counts),
    );
  }

  private emit(metrics: object[], moreDimensions: string[][], values: MetricRecord): void {
    if (!this.sink) return;
    const Dimensions = [[TABLE_DIMENSION], ...moreDimensions];
    const CloudWatchMetrics = [{ Namespace: METRIC_NAMESPACE, Dimensions, Metrics: metrics }];
    try {
      this.sink({
        _aws: { Timestamp: Date.now(), CloudWatchMetrics },
        [TABLE_DIMENSION]: this.table,
        ...values,
      });
    } catch {
      // A broken sink must not cost a customer a turn.
    }
  }
}
