import { Validations } from "aws-cdk-lib";
import type { IConstruct } from "constructs";

/** Tells cdk-nag, if the app runs it, why `scope` departs from a rule of the AWS Solutions pack. */
export function acknowledge(scope: IConstruct, rule: string, reason: string): void {
  Validations.of(scope).acknowledge({ id: `AwsSolutions-${rule}`, reason });
}
