import type { Credentials, CredentialsProvider } from "./api/signer.js";
import type { Tracer } from "./api/tracing.js";
import type { Redact } from "./redact.js";

export interface MemoryClientOptions {
  /**
   * The path or the parsed contents of the local stack's outputs.json, or of the file from
   * `cdk deploy --outputs-file`. Without a file: `{ graphqlUrl, writeBehindQueueUrl, tableName }`.
   */
  readonly outputs: string | URL | object;
  /** @default those in a local outputs.json, and otherwise the standard AWS credential chain */
  readonly credentials?: Credentials | CredentialsProvider;
  /** Masks text before it leaves the process. It must give the same result for the same text. */
  readonly redact?: Redact;
  /**
   * How long a call may take, retries included.
   * @default 30000, which is AppSync's own limit
   */
  readonly timeoutMs?: number;
  /** @default 4, the first included */
  readonly maxAttempts?: number;
  /** An OpenTelemetry tracer. */
  readonly tracer?: Tracer;
}

export interface CallOptions {
  /** Ends the call at once, with the signal's reason. A write may still land. */
  readonly signal?: AbortSignal;
}

/** The longest delay that a timer takes. */
const MAX_SETTING = 2 ** 31 - 1;

export function wholeNumber(name: string, value: number, min = 1): number {
  if (Number.isInteger(value) && value >= min && value <= MAX_SETTING) return value;
  throw new RangeError(`${name} must be a whole number from ${min} to ${MAX_SETTING}.`);
}
