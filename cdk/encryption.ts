// The permissions that a customer managed key needs. An AWS managed key needs none, so `key` may be
// undefined.

import { Grant, type IGrantable } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";

/** These services call KMS in their caller's name, so the caller needs the right. */
const CALLERS_ACTIONS = {
  dynamodb: ["kms:Decrypt"],
  // The five that CloudWatch Logs documents for a writer, with their wildcards spelled out.
  logs: [
    "kms:Encrypt",
    "kms:Decrypt",
    "kms:ReEncryptFrom",
    "kms:ReEncryptTo",
    "kms:GenerateDataKey",
    "kms:GenerateDataKeyWithoutPlaintext",
    "kms:DescribeKey",
  ],
  secretsmanager: ["kms:Decrypt"],
  sqs: ["kms:Decrypt", "kms:GenerateDataKey"],
};

/** Leaves the key's own policy alone, so the key can live in another stack. */
export function grantKeyUse(
  key: IKey | undefined,
  grantee: IGrantable,
  through: keyof typeof CALLERS_ACTIONS,
): void {
  if (!key) return;
  Grant.addToPrincipal({
    grantee,
    actions: CALLERS_ACTIONS[through],
    resourceArns: [key.keyArn],
    conditions: { StringLike: { "kms:ViaService": `${through}.*.amazonaws.com` } },
  });
}
