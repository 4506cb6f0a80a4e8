// The custom CloudWatch metrics: Lambdas and the client emit them, alarms and dashboards read them.

export const METRIC_NAMESPACE = "MangaMemory";

/** On every metric. Its value is the sessions table's name, which tells two instances apart. */
export const TABLE_DIMENSION = "table";

export const SESSIONS_CREATED = "sessions_created";
/** Each session once, when its META or tombstone leaves the table. */
export const SESSIONS_EXPIRED = "sessions_expired";
/** The time since an erasure was requested, from each sweep that does not complete it. */
export const ERASURE_AGE_SECONDS = "erasure_age_seconds";
