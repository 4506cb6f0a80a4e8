import { ArnFormat, RemovalPolicy, Stack } from "aws-cdk-lib";
import { Grant, PolicyStatement, ServicePrincipal, type IGrantable } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import type { Construct } from "constructs";
import { grantKeyUse } from "./encryption.js";
import type { ConversationMemoryProps } from "./props.js";

/** CloudWatch Logs refuses to create a log group unless the key's policy admits the service. */
function admitLogs(stack: Stack, key: IKey): void {
  const groups = stack.formatArn({
    service: "logs",
    resource: "log-group",
    resourceName: "*",
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });
  key.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal(`logs.${stack.region}.amazonaws.com`)],
      actions: ["kms:Encrypt", "kms:Decrypt", "kms:ReEncrypt*", "kms:GenerateDataKey*", "kms:DescribeKey"],
      resources: ["*"],
      conditions: { ArnLike: { "kms:EncryptionContext:aws:logs:arn": groups } },
    }),
  );
}

/** Makes the construct's log groups, all with one retention and one key. */
export class Logs {
  constructor(
    scope: Construct,
    private readonly props: ConversationMemoryProps,
  ) {
    if (props.encryptionKey) admitLogs(Stack.of(scope), props.encryptionKey);
  }

  add(scope: Construct, id: string, writer: IGrantable, logGroupName?: string): LogGroup {
    const { encryptionKey, logRetention = RetentionDays.ONE_MONTH } = this.props;
    const group = new LogGroup(scope, id, {
      logGroupName,
      encryptionKey,
      retention: logRetention,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    // Without CreateLogGroup, so that no service can create the group first, with no retention
    // limit.
    Grant.addToPrincipal({
      grantee: writer,
      actions: ["logs:CreateLogStream", "logs:PutLogEvents"],
      resourceArns: [group.logGroupArn],
    });
    grantKeyUse(encryptionKey, writer, "logs");
    return group;
  }
}
