/** US dollars in us-east-1, as of October 2026. */
export const PRICES = {
  writeUnit: 0.625e-6,
  readUnit: 0.125e-6,
  provisionedWriteHour: 0.00065,
  provisionedReadHour: 0.00013,
  /** With point-in-time recovery. */
  storageGbMonth: 0.25 + 0.2,
  appSyncRequest: 4e-6,
  realtimeMessage: 2e-6,
  connectionMinute: 0.08e-6,
  lambdaRequest: 0.2e-6,
  lambdaGbSecond: 0.0000133334,
  s3List: 5e-6,
  xRayTrace: 5e-6,
  dashboardMonth: 3,
  alarmMetricMonth: 0.1,
  keyMonth: 1,
  secretMonth: 0.4,
  /** An assumption, since it depends on the model. */
  inputToken: 3e-6,
} as const;

/** What a token costs from a provider's prompt cache, and into it, as shares of `inputToken`. */
export const CACHE_SHARES = { read: 0.1, write: 1.25 } as const;

/** An assumption, since no Lambda of ours has been timed on AWS. */
export const LAMBDA_SECONDS = 0.1;
