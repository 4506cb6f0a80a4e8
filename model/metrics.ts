// The custom CloudWatch metrics: Lambdas and the client emit them, alarms and dashboards read them.

export const METRIC_NAMESPACE = "MangaMemory";

/** On every metric. Its value is the sessions table's name, which tells two instances apart. */
export const TABLE_DIMENSION = "table";
