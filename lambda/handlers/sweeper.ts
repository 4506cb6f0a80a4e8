import type { SQSEvent } from "aws-lambda";
import { sweepBlock } from "../turns/block.js";
import { sweepErasure } from "../privacy/erasure/request.js";
import { sweepSignedIn } from "../privacy/erasure/sign-in.js";
import { sweepReasons } from "../privacy/handoff-texts.js";
import { purgeOrHandOver } from "../privacy/purge.js";
import { sweepRedaction } from "../privacy/redact.js";
import { sweepRewind } from "../turns/rewind/rewind.js";
import { type Job, parseJob } from "../privacy/sweep-queue.js";
import { startDeadline } from "../privacy/timing.js";
import { kindOf } from "../shared/telemetry.js";
import { sessionOf, traced } from "../shared/tracing.js";

function run(job: Job, deadline: AbortSignal): Promise<void> {
  switch (job.job) {
    case "erase":
      return sweepErasure(job, deadline);
    case "eraseSignedIn":
      return sweepSignedIn(job);
    case "purge":
      return purgeOrHandOver(job.sessionId, deadline);
    case "redact":
      return sweepRedaction(job);
    case "redactReasons":
      return sweepReasons(job);
    case "block":
      return sweepBlock(job);
    case "rewind":
      return sweepRewind(job, deadline);
  }
}

/** A batch is one message, so that a job has the function's whole time and fails alone. */
export async function handler({ Records }: SQSEvent): Promise<void> {
  const deadline = startDeadline();
  try {
    for (const { body } of Records) {
      const job = parseJob(body);
      await traced(
        `sweep.${job.job}`,
        { sessionId: sessionOf("erasure" in job ? job.erasure : job), itemType: "ALL" },
        () => run(job, deadline),
      );
    }
  } catch (error) {
    // Without the cause, which Lambda would log and which can quote an id.
    throw new Error(`A sweep failed: ${kindOf(error)}`);
  }
}
