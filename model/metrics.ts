// The custom CloudWatch metrics: Lambdas and the client emit them, alarms and dashboards read them.

export const METRIC_NAMESPACE = "MangaMemory";

/** On every metric. Its value is the sessions table's name, which tells two instances apart. */
export const TABLE_DIMENSION = "table";

export const SESSIONS_CREATED = "sessions_created";
/** Counts a session once, when its META or tombstone leaves the table. */
export const SESSIONS_EXPIRED = "sessions_expired";
/** The time since an erasure was requested, from each sweep that does not complete it. */
export const ERASURE_AGE_SECONDS = "erasure_age_seconds";
/** For each summary asked of a model: 1 if excerpts stood in, and 0 if not. */
export const SUMMARY_FALLBACK = "summary_fallback";

/**
 * Counts each time that a turn's vote becomes up, or down. A vote that is later changed or taken
 * back stays counted.
 */
export const VOTES_UP = "votes_up";
export const VOTES_DOWN = "votes_down";

/** A handoff's total time in the queue, sent when it closes. */
export const HANDOFF_WAIT_SECONDS = "handoff_wait_seconds";
/** A handoff's total time with agents, sent when it closes if any agent held it. */
export const HANDOFF_HANDLING_SECONDS = "handoff_handling_seconds";
/** Each rating, from 1 to 5. */
export const HANDOFF_RATING = "handoff_rating";
/** Each minute: how many customers are waiting, and how long the longest has. */
export const HANDOFFS_WAITING = "handoffs_waiting";
export const LONGEST_WAIT_SECONDS = "handoff_longest_wait_seconds";

/** Milliseconds for a chat to get a fresh context. Sent by table, and by table and session age. */
export const MEMORY_LOAD_LATENCY = "memory_load_latency";
export const SESSION_AGE_DIMENSION = "session_age";
/** A session has the first label whose bound it is under. */
export const SESSION_AGES = [
  { label: "under_5m", underSeconds: 300 },
  { label: "5m_to_1h", underSeconds: 3600 },
  { label: "1h_to_24h", underSeconds: 86400 },
  { label: "over_24h", underSeconds: Infinity },
] as const;
/** A chat got a cached or empty context, whether the load failed or the circuit breaker skipped it. */
export const MEMORY_LOAD_FAILURE = "memory_load_failure";
/** From the usage of each reply that a chat saves. The cache's hit rate is its reads over the input. */
export const TOKEN_METRICS = {
  inputTokens: "model_input_tokens",
  outputTokens: "model_output_tokens",
  cacheReadTokens: "cache_read_tokens",
  cacheWriteTokens: "cache_write_tokens",
} as const;
/** Turns that a client put on the write-behind queue. */
export const SAVES_QUEUED = "saves_queued";
/** Turns that neither the API nor the queue took. Their caller got an error. */
export const SAVES_FAILED = "saves_failed";
/** Queued turns that the replay function stored, or found stored. */
export const SAVES_REPLAYED = "saves_replayed";
/** Queued turns whose session had been erased, cleared, rewound or had expired, or whose answer lost to another. */
export const SAVES_DROPPED = "saves_dropped";
