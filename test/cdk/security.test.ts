// The local stack checks no key, so what a customer key takes on AWS is checked here, in the template.

import { describe, expect, test } from "vitest";
import { stacksWith, type Synthesized, VARIANTS } from "./support.js";

const byDefault = stacksWith({}).MangaMemory;
const keyed = stacksWith({ ...VARIANTS["multi-Region with customer keys"], logDays: 7, requireMfa: true });
const home = keyed.MangaMemory;
const CUSTOMER_KEY = { "Fn::ImportValue": expect.stringMatching(/^MangaMemory-(eu-west-1-)?key:/) };

const statementsOf = (stack: Synthesized, roleId: string) =>
  stack
    .all("AWS::IAM::Policy")
    .filter(({ Roles }) => Roles.some(({ Ref }) => Ref === roleId))
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
    .map((statement) => ({ ...statement, Action: [statement.Action].flat() as string[] }));

describe("by default", () => {
  test("the tables are encrypted with KMS, backed up, protected and retained", () => {
    const table = {
      DeletionPolicy: "Retain",
      SSESpecification: { SSEEnabled: true, SSEType: "KMS" },
      Replicas: [
        {
          DeletionProtectionEnabled: true,
          PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        },
      ],
    };
    expect(byDefault.all("AWS::DynamoDB::GlobalTable")).toMatchObject([table, table]);
  });

  test("every queue is encrypted with KMS", () => {
    expect(new Set(byDefault.all("AWS::SQS::Queue").map((queue) => queue.KmsMasterKeyId))).toEqual(
      new Set(["alias/aws/sqs"]),
    );
  });

  test("the API is traced, limits depth, and logs errors without their context", () => {
    expect(byDefault.all("AWS::AppSync::GraphQLApi")).toMatchObject([
      {
        XrayEnabled: true,
        QueryDepthLimit: 16,
        LogConfig: { FieldLogLevel: "ERROR", ExcludeVerboseContent: true },
      },
    ]);
  });

  test("AppSync writes to a group that expires, and cannot make another", () => {
    const [api] = byDefault.all("AWS::AppSync::GraphQLApi");
    const group = byDefault.all("AWS::Logs::LogGroup").find(({ LogGroupName }) => LogGroupName);
    expect(group).toMatchObject({
      RetentionInDays: 30,
      LogGroupName: { "Fn::Join": ["", ["/aws/appsync/apis/", { "Fn::GetAtt": [api.logicalId, "ApiId"] }]] },
    });
    expect(statementsOf(byDefault, api.LogConfig.CloudWatchLogsRoleArn["Fn::GetAtt"][0])).toMatchObject([
      {
        Action: ["logs:CreateLogStream", "logs:PutLogEvents"],
        Resource: { "Fn::GetAtt": [group.logicalId, "Arn"] },
      },
    ]);
  });

  test("the memory's functions are traced", () => {
    const ours = byDefault
      .all("AWS::Lambda::Function")
      .filter(({ logicalId }) => logicalId.startsWith("MemoryFunctions"));
    expect(new Set(ours.map(({ TracingConfig }) => TracingConfig?.Mode))).toEqual(new Set(["Active"]));
  });

  test("nobody can sign themselves up, and MFA is optional until it is required", () => {
    expect(byDefault.all("AWS::Cognito::UserPool")).toMatchObject([
      {
        AdminCreateUserConfig: { AllowAdminCreateUserOnly: true },
        MfaConfiguration: "OPTIONAL",
        DeletionProtection: "ACTIVE",
      },
    ]);
    expect(home.all("AWS::Cognito::UserPool")).toMatchObject([
      { MfaConfiguration: "ON", EnabledMfas: ["SOFTWARE_TOKEN_MFA"] },
    ]);
  });

  test("CloudWatch may publish to the alarm topic, and use its key", () => {
    const [key] = byDefault.all("AWS::KMS::Key");
    const fromCloudWatch = (Action: unknown) =>
      expect.objectContaining({
        Effect: "Allow",
        Principal: { Service: "cloudwatch.amazonaws.com" },
        Action,
      });

    expect(byDefault.all("AWS::SNS::Topic")).toMatchObject([
      { KmsMasterKeyId: { "Fn::GetAtt": [key.logicalId, "Arn"] } },
    ]);
    expect(key.KeyPolicy.Statement).toContainEqual(fromCloudWatch(["kms:Decrypt", "kms:GenerateDataKey*"]));
    expect(byDefault.all("AWS::SNS::TopicPolicy")[0].PolicyDocument.Statement).toContainEqual(
      fromCloudWatch("sns:Publish"),
    );
  });
});

describe.each([
  ["MangaMemory", "us-east-1"],
  ["MangaMemory-eu-west-1", "eu-west-1"],
])("with a customer key, in %s", (name, region) => {
  const stack = keyed[name];

  test("the key rotates, and admits the Region's logs and alarms", () => {
    const [key] = keyed[`${name}-key`].all("AWS::KMS::Key");
    expect(key).toMatchObject({ EnableKeyRotation: true, DeletionPolicy: "Retain" });
    expect(key.KeyPolicy.Statement.map(({ Principal }) => Principal.Service)).toEqual(
      expect.arrayContaining([`logs.${region}.amazonaws.com`, "cloudwatch.amazonaws.com"]),
    );
  });

  test.each([
    ["AWS::SQS::Queue", { KmsMasterKeyId: CUSTOMER_KEY }],
    ["AWS::SNS::Topic", { KmsMasterKeyId: CUSTOMER_KEY }],
    ["AWS::Logs::LogGroup", { KmsKeyId: CUSTOMER_KEY, RetentionInDays: 7 }],
  ])("it covers every %s", (type, expected) => {
    for (const resource of stack.all(type)) expect(resource).toMatchObject(expected);
  });

  test.each([
    ["dynamodb:", ["kms:Decrypt"]],
    ["sqs:SendMessage", ["kms:Decrypt", "kms:GenerateDataKey"]],
    ["sqs:ReceiveMessage", ["kms:Decrypt"]],
    ["secretsmanager:", ["kms:Decrypt"]],
    [
      "logs:PutLogEvents",
      ["kms:Encrypt", "kms:Decrypt", "kms:ReEncryptTo", "kms:GenerateDataKey", "kms:DescribeKey"],
    ],
  ])("every role with %s has %j through that service", (action, needed) => {
    const via = `${action.split(":")[0]}.*.amazonaws.com`;
    const roles = stack
      .all("AWS::IAM::Role")
      .map(({ logicalId }) => ({ logicalId, statements: statementsOf(stack, logicalId) }))
      .filter(({ statements }) =>
        statements.some(({ Action }) => Action.some((each) => each.startsWith(action))),
      );

    for (const { logicalId, statements } of roles) {
      const allowed = statements
        .filter(({ Condition }) => !Condition || Condition.StringLike?.["kms:ViaService"] === via)
        .filter(({ Resource }) =>
          CUSTOMER_KEY["Fn::ImportValue"].asymmetricMatch(Resource["Fn::ImportValue"]),
        )
        .flatMap(({ Action }) => Action);
      expect(allowed, logicalId).toEqual(expect.arrayContaining(needed));
    }
  });
});

test("a team's own pool, web ACL and disposal are used as given", () => {
  const { webAclArn } = VARIANTS["customer key"];
  const { all } = stacksWith({
    userPoolId: "us-east-1_Theirs",
    webAclArn,
    destroyData: true,
    backupDays: 7,
  }).MangaMemory;

  expect([...all("AWS::Cognito::UserPool"), ...all("AWS::Cognito::UserPoolGroup")]).toEqual([]);
  expect(all("AWS::AppSync::GraphQLApi")[0].AdditionalAuthenticationProviders).toMatchObject([
    { UserPoolConfig: { UserPoolId: "us-east-1_Theirs" } },
    { AuthenticationType: "AWS_LAMBDA" },
  ]);
  expect(all("AWS::WAFv2::WebACLAssociation")).toMatchObject([{ WebACLArn: webAclArn }]);
  for (const table of all("AWS::DynamoDB::GlobalTable")) {
    expect(table).toMatchObject({
      DeletionPolicy: "Delete",
      Replicas: [
        { DeletionProtectionEnabled: false, PointInTimeRecoverySpecification: { RecoveryPeriodInDays: 7 } },
      ],
    });
  }
});
