import { LocalStackError } from "../errors.js";
import type { Iam, Template } from "../types.js";
import type { FunctionProperties } from "./definition.js";
import { mappingsOf } from "./mappings.js";

/**
 * Refuses a function that can send to its own queue without `RecursiveLoop: Allow`. AWS would stop
 * it after about 16 rounds, which only a long job would reveal.
 */
export function refuseUndeclaredLoops(template: Template, iam: Iam): void {
  const mappings = mappingsOf(template, "sqs").map(({ properties }) => properties);
  for (const lambda of template.resources<FunctionProperties>("AWS::Lambda::Function")) {
    const feedsItself = mappings.some(
      ({ FunctionName, EventSourceArn }) =>
        [lambda.ref, lambda.attribute("Arn")].includes(FunctionName) &&
        iam.allows(lambda.properties.Role, "sqs:SendMessage", EventSourceArn),
    );
    if (feedsItself && lambda.properties.RecursiveLoop !== "Allow") {
      throw new LocalStackError(
        `${lambda.logicalId} may send to the queue that it reads. Set its RecursiveLoop to Allow.`,
      );
    }
  }
}
