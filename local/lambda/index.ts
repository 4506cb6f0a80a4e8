import PQueue from "p-queue";
import { denial } from "../aws-json.js";
import type { Background } from "../background.js";
import { messageOf } from "../errors.js";
import type { Lambdas, Log, Outcome, Resource } from "../types.js";
import { define, type FunctionProperties, type Surroundings } from "./definition.js";
import { Pool } from "./pool.js";
import { refuseUndeclaredLoops } from "./recursion.js";

const MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;
const MAX_EVENT_BYTES = 256 * 1024;
const EVENT_RETRY_DELAYS_MS = [500, 1000];
/** Fewer than a pool holds, so that a backlog of events never keeps a caller waiting. */
const CONCURRENT_EVENTS = 2;
/**
 * Well inside AppSync's 30 seconds. If calls ran after their callers had given up, the callers' retries
 * would keep the backlog growing, and no call would be answered in time again.
 */
const CALLER_WAIT_MS = 15_000;

type Lambda = Resource<FunctionProperties>;

export interface Functions extends Lambdas {
  readonly executionRoles: ReadonlySet<string>;
  retireIdle(logicalId: RegExp): Promise<void>;
  stop(): Promise<void>;
}

export function createFunctions(surroundings: Surroundings, background: Background, log: Log): Functions {
  refuseUndeclaredLoops(surroundings.template, surroundings.iam);
  const lambdas = surroundings.template.resources<FunctionProperties>("AWS::Lambda::Function");
  const byName = new Map(
    lambdas.flatMap((lambda) => [lambda.ref, lambda.attribute("Arn")].map((name) => [name, lambda])),
  );
  const pools = new Map<Lambda, Pool>();
  const events = new PQueue({ concurrency: CONCURRENT_EVENTS });

  function poolOf(lambda: Lambda): Pool {
    background.signal.throwIfAborted();
    const pool =
      pools.get(lambda) ??
      new Pool(define(lambda, surroundings), (line) => {
        log(lambda.logicalId, line);
      });
    pools.set(lambda, pool);
    return pool;
  }

  async function run(
    lambda: Lambda,
    payload: string,
    maxWaitMs?: number,
    lane?: unknown,
  ): Promise<Outcome<unknown>> {
    const unhandled = (name: string, message: string): Outcome<never> => {
      if (!background.signal.aborted) log(lambda.logicalId, `Invoke Error ${name}: ${message}`);
      return { ok: false, type: "Unhandled", message };
    };
    try {
      const reply = await poolOf(lambda).invoke(payload, maxWaitMs, lane);
      if (!reply) return { ok: false, type: "TooManyRequestsException", message: "Rate Exceeded." };
      if (reply.kind === "error") return unhandled(reply.name, reply.message);
      const result = reply.kind === "result" ? reply.payload : "null";
      if (Buffer.byteLength(result) <= MAX_PAYLOAD_BYTES) return { ok: true, value: JSON.parse(result) };
      return unhandled(
        "Function.ResponseSizeTooLarge",
        `Response payload size exceeded maximum allowed payload size (${MAX_PAYLOAD_BYTES} bytes).`,
      );
    } catch (error) {
      return unhandled("Runtime.Unknown", messageOf(error));
    }
  }

  async function runEvent(lambda: Lambda, payload: string): Promise<void> {
    for (const delay of [...EVENT_RETRY_DELAYS_MS, undefined]) {
      const outcome = await events.add(() => run(lambda, payload));
      if (outcome.ok || delay === undefined) return;
      await background.pause(delay);
    }
  }

  async function call(name: string, event: unknown, asEvent: boolean): Promise<Outcome<unknown>> {
    const lambda = byName.get(name);
    if (!lambda)
      return { ok: false, type: "ResourceNotFoundException", message: `Function not found: ${name}` };
    const payload = JSON.stringify(event ?? null);
    const limit = asEvent ? MAX_EVENT_BYTES : MAX_PAYLOAD_BYTES;
    if (Buffer.byteLength(payload) > limit) {
      return {
        ok: false,
        type: "RequestTooLargeException",
        message: `Request must be smaller than ${limit} bytes.`,
      };
    }
    // A resolver's call names its `action`, which picks the call's lane in the pool.
    if (!asEvent) return run(lambda, payload, CALLER_WAIT_MS, (event as { action?: unknown } | null)?.action);
    background.run(lambda.logicalId, () => runEvent(lambda, payload));
    return { ok: true, value: null };
  }

  return {
    executionRoles: new Set(lambdas.map((lambda) => lambda.properties.Role)),
    async invoke(roleArn, resource, payload, invocationType) {
      const action = "lambda:InvokeFunction";
      return surroundings.iam.allows(roleArn, action, resource)
        ? call(resource, payload, invocationType === "Event")
        : { ok: false, type: "AccessDeniedException", message: denial(roleArn, { action, resource }) };
    },
    deliver: (nameOrArn, event) => call(nameOrArn, event, false),
    async retireIdle(logicalId) {
      const named = [...pools].filter(([lambda]) => logicalId.test(lambda.logicalId));
      await Promise.all(named.map(([, pool]) => pool.retireIdle()));
    },
    async stop() {
      await Promise.all([...pools.values()].map((pool) => pool.stop()));
    },
  };
}
