import { RemovalPolicy } from "aws-cdk-lib";
import { AccountRecovery, CfnUserPoolGroup, Mfa, UserPool } from "aws-cdk-lib/aws-cognito";
import type { Construct } from "constructs";
import { acknowledge } from "./acknowledge.js";
import { groupsOf } from "./groups.js";
import type { ConversationMemoryProps } from "./props.js";

export function createUserPool(scope: Construct, props: ConversationMemoryProps): UserPool {
  const { requireMfa, removalPolicy = RemovalPolicy.RETAIN } = props;
  const userPool = new UserPool(scope, "Staff", {
    selfSignUpEnabled: false,
    signInCaseSensitive: false,
    accountRecovery: AccountRecovery.EMAIL_ONLY,
    passwordPolicy: {
      minLength: 12,
      requireLowercase: true,
      requireUppercase: true,
      requireDigits: true,
      requireSymbols: true,
    },
    mfa: requireMfa ? Mfa.REQUIRED : Mfa.OPTIONAL,
    mfaSecondFactor: { otp: true, sms: false },
    removalPolicy,
    deletionProtection: removalPolicy !== RemovalPolicy.DESTROY,
  });
  if (!requireMfa) acknowledge(userPool, "COG2", "MFA is the team's choice, which requireMfa enforces.");
  acknowledge(
    userPool,
    "COG8",
    "The Plus plan is billed for each user. A team that wants it passes its own userPool.",
  );
  for (const role of ["agents", "supervisors"] as const) {
    const groupName = groupsOf(props)[role];
    const group = new CfnUserPoolGroup(userPool, role, { groupName, userPoolId: userPool.userPoolId });
    // Deleting a group from a pool that stays would lose who is in it.
    group.applyRemovalPolicy(removalPolicy);
  }
  return userPool;
}
