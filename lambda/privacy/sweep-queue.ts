import { SendMessageCommand } from "@aws-sdk/client-sqs";
import type { Subject } from "../../model/erasure.js";
import { setting } from "../shared/settings.js";
import { sqs } from "../shared/sqs.js";
import { kindOf, logger } from "../shared/telemetry.js";

const MESSAGE_VERSION = 1;

export interface ErasureJob {
  readonly job: "erase";
  readonly erasureId: string;
  readonly subject: Subject;
  readonly requestedBy: string;
  readonly requestedAt: number;
}

/**
 * Starts `erasure`, which is of one session, if the erasure of `customerId` at `erasedAt` should
 * have included that session.
 */
export interface SignInJob {
  readonly job: "eraseSignedIn";
  readonly customerId: string;
  readonly erasedAt: number;
  readonly erasure: ErasureJob;
}

export interface PurgeJob {
  readonly job: "purge";
  readonly sessionId: string;
}

/**
 * Finishes a redaction, a block or a rewind. For a rewind, `turnId` is the first turn that it
 * removed.
 */
export interface TurnJob {
  readonly job: "redact" | "block" | "rewind";
  readonly sessionId: string;
  readonly generation: number;
  readonly turnId: string;
}

export interface ReasonsJob {
  readonly job: "redactReasons";
  readonly sessionId: string;
  readonly startedAt: number;
  /** A handoff that was requested later keeps its reason. */
  readonly lastRequestAt: number;
}

/** Each is safe to run twice, and twice at once. */
export type Job = ErasureJob | SignInJob | PurgeJob | TurnJob | ReasonsJob;

class UnknownMessageVersion extends Error {
  override readonly name = "UnknownMessageVersion";
}

export async function enqueue(job: Job, delayMs: number): Promise<void> {
  await sqs.send(
    new SendMessageCommand({
      QueueUrl: setting("SWEEP_QUEUE_URL"),
      MessageBody: JSON.stringify({ v: MESSAGE_VERSION, ...job }),
      DelaySeconds: Math.max(0, Math.ceil(delayMs / 1000)),
    }),
  );
}

export function parseJob(body: string): Job {
  const { v, ...job } = JSON.parse(body) as Job & { v: unknown };
  if (v !== MESSAGE_VERSION) throw new UnknownMessageVersion();
  return job;
}

/**
 * Swallows the failure of work that is also on the sweep queue, since the sweeper will finish it.
 */
export function leaveToQueue(error: unknown): undefined {
  logger.warn("Left unfinished work to the sweep queue", { cause: kindOf(error) });
  return undefined;
}
