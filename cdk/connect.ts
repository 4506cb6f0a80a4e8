// Tells a user's own function, and the command line, where the memory is.

import { Annotations, CfnOutput } from "aws-cdk-lib";
import type { Function } from "aws-cdk-lib/aws-lambda";
import type { Construct } from "constructs";
import { DEFAULT_DEADLINE_MS, ENVIRONMENT, type Location, outputName } from "../model/location.js";

const LAMBDA_DEFAULT_SECONDS = 3;
const FIELDS = Object.keys(ENVIRONMENT) as (keyof Location)[];

export function connectFunction(lambda: Function, location: Location): void {
  for (const field of FIELDS) lambda.addEnvironment(ENVIRONMENT[field], location[field]);
  if (lambda.timeout?.isUnresolved()) return;
  const seconds = lambda.timeout?.toSeconds() ?? LAMBDA_DEFAULT_SECONDS;
  if (seconds * 1000 >= DEFAULT_DEADLINE_MS) return;
  Annotations.of(lambda).addWarningV2(
    "manga-memory:timeout",
    `This function's timeout is ${seconds} seconds, and the memory client's deadline is ${DEFAULT_DEADLINE_MS / 1000}. ` +
      "In an outage it would end before a turn is queued. Raise its timeout, or lower the client's deadlineMs.",
  );
}

/** Under the construct, so that their names cannot clash with the stack's own, or with another memory's. */
export function addOutputs(memory: Construct, outputs: Readonly<Record<string, string | undefined>>): void {
  for (const [field, value] of Object.entries(outputs)) {
    if (value !== undefined) new CfnOutput(memory, outputName(field), { value });
  }
}
