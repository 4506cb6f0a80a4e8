import type { Duration } from "aws-cdk-lib";

/** How long a session is kept from its start, by tier. */
export interface Retention {
  /** @default Duration.hours(24) */
  readonly guest?: Duration;
  /** @default Duration.hours(48) */
  readonly standard?: Duration;
  /** @default Duration.hours(72) */
  readonly premium?: Duration;
}

export interface ConversationMemoryProps {
  /**
   * The name of the sessions table.
   *
   * @default - generated, so that two instances can share an account
   */
  readonly tableName?: string;

  /** @default - 24, 48 and 72 hours */
  readonly retention?: Retention;

  /**
   * Turns and summaries larger than this are stored gzipped; 0 gzips them all.
   *
   * @default 4096, because gzip saves little on a short message, and reading one costs a Lambda call
   */
  readonly gzipAboveBytes?: number;

  /**
   * The Amazon Bedrock model that writes narrative summaries: the id or ARN of a foundation model, or
   * of a cross-Region inference profile. Whenever it fails, the summary is made of excerpts.
   *
   * @default - no model: summaries are excerpts
   */
  readonly summaryModelId?: string;

  /**
   * How long a claim can go without a reply before another agent may take it.
   *
   * @default 15
   */
  readonly claimIdleMinutes?: number;
}
