// Tells a user's own function, and the command line, where the memory is.

import { Annotations, CfnOutput } from "aws-cdk-lib";
import type { Function } from "aws-cdk-lib/aws-lambda";
import type { Construct } from "constructs";
import { ENVIRONMENT, type Location, outputName } from "../model/location.js";

const LAMBDA_DEFAULT_SECONDS = 3;
/** The client may wait 20 seconds for another message's tool, and then needs 6 to save or queue a turn. */
const LEAST_SAFE_SECONDS = 30;
const FIELDS = Object.keys(ENVIRONMENT) as (keyof Location)[];

export function connectFunction(lambda: Function, location: Location): void {
  for (const field of FIELDS) lambda.addEnvironment(ENVIRONMENT[field], location[field]);
  if (lambda.timeout?.isUnresolved()) return;
  const seconds = lambda.timeout?.toSeconds() ?? LAMBDA_DEFAULT_SECONDS;
  if (seconds >= LEAST_SAFE_SECONDS) return;
  Annotations.of(lambda).addWarningV2(
    "manga-memory:timeout",
    `This function's timeout is ${seconds} seconds. It could end while the memory client waits for a running tool, ` +
      `or before a turn is queued in an outage. Raise it to ${LEAST_SAFE_SECONDS}, or lower the client's waitMs and deadlineMs.`,
  );
}

/** Under the construct, so that their names cannot clash with the stack's own, or with another memory's. */
export function addOutputs(memory: Construct, outputs: Readonly<Record<string, string | undefined>>): void {
  for (const [field, value] of Object.entries(outputs)) {
    if (value !== undefined) new CfnOutput(memory, outputName(field), { value });
  }
}
