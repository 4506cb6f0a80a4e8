import type { Credentials, CredentialsProvider } from "./api/signer.js";
import type { Tracer } from "./api/tracing.js";
import type { CacheOptions } from "./outage/options.js";
import type { MetricsSink } from "./chat/metrics.js";
import type { Redact } from "./mask.js";

export interface MemoryClientOptions {
  /**
   * The path or the parsed contents of the local stack's outputs.json, or of the file from
   * `cdk deploy --outputs-file`. Without a file: `{ graphqlUrl, writeBehindQueueUrl, tableName }`.
   * @default what the construct's `connect` has put in the environment
   */
  readonly outputs?: string | URL | object;
  /**
   * The name of the stack to use, if `outputs` has several with a memory.
   * @default the only one, or the only one in `AWS_REGION`
   */
  readonly stack?: string;
  /** @default those in a local outputs.json, and otherwise the standard AWS credential chain */
  readonly credentials?: Credentials | CredentialsProvider;
  /** Masks text before it leaves the process. It must give the same result for the same text. */
  readonly redact?: Redact;
  /**
   * How long an API method may take, retries included.
   * @default 30000, which is AppSync's own limit
   */
  readonly timeoutMs?: number;
  /**
   * How long a chat may take to load a context or save a turn. The API gets the first half.
   * @default 6000
   */
  readonly deadlineMs?: number;
  /**
   * How old a tool's run or an upload may grow before a new message stops waiting for it. The wait is
   * outside `deadlineMs`.
   * @default 20000
   */
  readonly waitMs?: number;
  /** @default 4, the first included */
  readonly maxAttempts?: number;
  /** Where a chat finds a context when the API gives none. */
  readonly cache?: CacheOptions;
  /**
   * How many bytes of attachments the process keeps, so that it fetches each once.
   * @default 64 MB
   */
  readonly fileCacheBytes?: number;
  /** Chats stop waiting for the API after `failures` failed loads in a row, and try again after `pauseMs`. */
  readonly breaker?: {
    /** @default 5 */
    readonly failures?: number;
    /** @default 10000 */
    readonly pauseMs?: number;
  };
  /**
   * Takes each of a chat's metrics, in CloudWatch's embedded format. `false` silences them.
   * @default a line of JSON on stdout
   */
  readonly metrics?: MetricsSink | false;
  /** An OpenTelemetry tracer. */
  readonly tracer?: Tracer;
}

export interface CallOptions {
  /** Ends the call at once, with the signal's reason. A write may still land. */
  readonly signal?: AbortSignal;
}
