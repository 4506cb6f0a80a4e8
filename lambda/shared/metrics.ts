import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import { METRIC_NAMESPACE, TABLE_DIMENSION } from "../../model/metrics.js";
import { setting } from "./settings.js";

/** Publishes one value through the function's log, in CloudWatch's embedded format. */
export function emitMetric(name: string, value: number, unit: keyof typeof MetricUnit = "Count"): void {
  const metrics = new Metrics({ namespace: METRIC_NAMESPACE });
  // Powertools adds a `service` dimension, which an alarm would then have to name too.
  metrics.clearDefaultDimensions();
  metrics.addDimension(TABLE_DIMENSION, setting("SESSIONS_TABLE"));
  metrics.addMetric(name, MetricUnit[unit], value);
  metrics.publishStoredMetrics();
}
