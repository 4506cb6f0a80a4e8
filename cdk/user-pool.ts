import { CfnUserPoolGroup, UserPool } from "aws-cdk-lib/aws-cognito";
import type { Construct } from "constructs";
import { AGENTS_GROUP, SUPERVISORS_GROUP } from "../model/groups.js";

export function createUserPool(scope: Construct): UserPool {
  const userPool = new UserPool(scope, "Staff", { selfSignUpEnabled: false });
  for (const groupName of [AGENTS_GROUP, SUPERVISORS_GROUP]) {
    new CfnUserPoolGroup(userPool, groupName, { groupName, userPoolId: userPool.userPoolId });
  }
  return userPool;
}
