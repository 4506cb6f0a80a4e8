import { ExponentialBackoff, handleWhen, retry, type RetryPolicy } from "cockatiel";
import type { ResultOf } from "../../model/documents.js";
import { GRANTS } from "../../model/grants.js";
import type { IamField } from "../../model/operations.js";
import { within } from "../deadline.js";
import { isMemoryError, unreachable } from "../errors.js";
import type { MemoryClientOptions } from "../options.js";
import { type Caller, type Outputs, readOutputs } from "../outputs.js";
import { wholeNumber } from "../whole-number.js";
import { post } from "./post.js";
import { type CredentialsProvider, providerOf, signedHeaders } from "./signer.js";
import { itemTypeOf, traced, type Tracer } from "./tracing.js";
import { decode, encode, type FieldCalls, type InputOf, type Payload, resultsOf } from "./wire.js";

export const OUTAGES = handleWhen((error) => isMemoryError(error, "Unavailable"));

/** Signs, sends and retries requests. */
export class Transport {
  readonly outputs: Outputs;
  readonly credentials: Record<Caller, CredentialsProvider>;
  readonly timeoutMs: number;
  private readonly retries: RetryPolicy;
  private readonly tracer?: Tracer;

  constructor({
    outputs,
    stack,
    credentials,
    timeoutMs = 30_000,
    maxAttempts = 4,
    tracer,
  }: MemoryClientOptions) {
    this.outputs = readOutputs(outputs, stack);
    this.credentials = {
      orchestrator: providerOf(credentials ?? this.outputs.credentials?.orchestrator),
      privacy: providerOf(credentials ?? this.outputs.credentials?.privacy),
    };
    this.retries = retry(OUTAGES, {
      // cockatiel does not count the first attempt. Its backoff has decorrelated jitter.
      maxAttempts: wholeNumber("maxAttempts", maxAttempts) - 1,
      backoff: new ExponentialBackoff({ initialDelay: 50, maxDelay: 2000 }),
    });
    this.timeoutMs = wholeNumber("timeoutMs", timeoutMs);
    this.tracer = tracer;
  }

  /** One field, with retries. */
  call<Field extends IamField>(
    field: Field,
    args: InputOf<Field>,
    signal?: AbortSignal,
  ): Promise<ResultOf<Field>> {
    const { sessionId } = args as { sessionId?: string };
    return this.traced(field, sessionId, itemTypeOf(field), () =>
      this.retrying(this.timeoutMs, signal, (deadline) => this.once(field, args, deadline)),
    );
  }

  async once<Field extends IamField>(
    field: Field,
    args: InputOf<Field>,
    signal: AbortSignal,
  ): Promise<ResultOf<Field>> {
    const [result] = await this.send([{ field, args }], signal);
    if (isMemoryError(result)) throw result;
    return result as ResultOf<Field>;
  }

  /** Repeats `attempt` while it fails as `Unavailable`, for at most `ms`. */
  retrying<Result>(
    ms: number,
    signal: AbortSignal | undefined,
    attempt: (deadline: AbortSignal, isRetry: boolean) => Promise<Result>,
  ): Promise<Result> {
    return within(ms, signal, (deadline) =>
      this.retries.execute((context) => attempt(deadline, context.attempt > 0), deadline),
    );
  }

  traced<Result>(
    name: string,
    sessionId: string | undefined,
    itemType: string,
    work: (traceId?: string) => Promise<Result>,
  ): Promise<Result> {
    return traced(this.tracer, name, { session_id: sessionId, item_type: itemType }, work);
  }

  /** One request. Gives each field's value or `MemoryError`, and throws if the whole request fails. */
  async send(calls: FieldCalls, signal: AbortSignal): Promise<unknown[]> {
    const body = encode(calls);
    const caller = GRANTS[calls[0].field].includes("orchestrator") ? "orchestrator" : "privacy";
    const { graphqlUrl, region } = this.outputs;
    const headers = await signedHeaders(graphqlUrl, body, region, this.credentials[caller]);
    const { status, text } = await post(graphqlUrl, headers, body, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      throw unreachable(error);
    });
    return resultsOf(calls, status, decode(text) as Payload | undefined);
  }
}
