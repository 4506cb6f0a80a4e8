// Tells cdk-nag why the console's hosting departs from the AWS Solutions rules.

import type { Distribution } from "aws-cdk-lib/aws-cloudfront";
import { SingletonFunction } from "aws-cdk-lib/aws-lambda";
import type { Bucket } from "aws-cdk-lib/aws-s3";
import type { BucketDeployment } from "aws-cdk-lib/aws-s3-deployment";
import { acknowledge } from "../acknowledge.js";

interface Hosting {
  readonly bucket: Bucket;
  readonly distribution: Distribution;
  readonly deployment: BucketDeployment;
}

const ONLY_PUBLIC_FILES = "It serves only the console's public files. Conversations go through the API.";

export function acknowledgeConsoleFindings({ bucket, distribution, deployment }: Hosting): void {
  acknowledge(bucket, "S1", ONLY_PUBLIC_FILES);
  for (const rule of ["CFR1", "CFR2", "CFR3"]) acknowledge(distribution, rule, ONLY_PUBLIC_FILES);
  acknowledge(
    distribution,
    "CFR4",
    "The minimum TLS version cannot be set for CloudFront's own domain name.",
  );

  acknowledge(deployment.handlerRole, "IAM5", "BucketDeployment copies whole folders between two buckets.");
  // The CDK keeps this function at the top of the stack, outside the deployment.
  for (const handler of deployment.node.children.filter((child) => child instanceof SingletonFunction)) {
    acknowledge(
      handler.permissionsNode.findChild("Resource"),
      "L1",
      "BucketDeployment chooses its own runtime.",
    );
  }
}
