import { Stack } from "aws-cdk-lib";
import { expect, test } from "vitest";
import { ConversationMemory } from "../../cdk/index.js";
import { ENV, ownStack, PROVISIONED, stacksWith, synthesize } from "./support.js";

const tablesWith = (config: object) => stacksWith(config).MangaMemory.all("AWS::DynamoDB::GlobalTable");
const scaling = (MinCapacity: number, MaxCapacity: number) => ({
  MinCapacity,
  MaxCapacity,
  TargetTrackingScalingPolicyConfiguration: { TargetValue: 60 },
});

test("provisioned capacity scales on the table and each index, and the erasure table stays on demand", () => {
  const [sessions, erasures] = tablesWith({ provisioned: { ...PROVISIONED, targetUtilizationPercent: 60 } });
  const [replica] = sessions.Replicas;

  expect([sessions.BillingMode, erasures.BillingMode]).toEqual(["PROVISIONED", "PAY_PER_REQUEST"]);
  expect(
    [sessions, ...sessions.GlobalSecondaryIndexes].map(
      (part) => part.WriteProvisionedThroughputSettings.WriteCapacityAutoScalingSettings,
    ),
  ).toMatchObject([scaling(300, 3000), scaling(200, 3000), scaling(15, 3000), scaling(15, 3000)]);
  expect(
    [replica, ...replica.GlobalSecondaryIndexes].map(
      (part) => part.ReadProvisionedThroughputSettings.ReadCapacityAutoScalingSettings,
    ),
  ).toMatchObject([scaling(100, 2000), scaling(5, 2000), scaling(5, 2000), scaling(5, 2000)]);
});

test("warm throughput reaches the indexes, and is never below DynamoDB's own", () => {
  const [sessions] = tablesWith({
    warmThroughput: { readUnitsPerSecond: 16_000, writeUnitsPerSecond: 12_000 },
  });

  expect(sessions.BillingMode).toBe("PAY_PER_REQUEST");
  expect([sessions, ...sessions.GlobalSecondaryIndexes].map((part) => part.WarmThroughput)).toEqual([
    { ReadUnitsPerSecond: 16_000, WriteUnitsPerSecond: 12_000 },
    { ReadUnitsPerSecond: 12_000, WriteUnitsPerSecond: 8000 },
    { ReadUnitsPerSecond: 12_000, WriteUnitsPerSecond: 4000 },
    { ReadUnitsPerSecond: 12_000, WriteUnitsPerSecond: 4000 },
  ]);
});

test("a tier's retention reaches the resolvers, and the others keep theirs", () => {
  const [api] = stacksWith({ retentionHours: { premium: 100 } }).MangaMemory.all("AWS::AppSync::GraphQLApi");
  expect(api.EnvironmentVariables).toMatchObject({
    RETENTION_SECONDS_GUEST: "86400",
    RETENTION_SECONDS_PREMIUM: "360000",
  });
});

test("instances in two stacks share no name", () => {
  const { app } = ownStack();
  new ConversationMemory(new Stack(app, "Other", { env: ENV }), "Memory");
  const stacks = Object.values(synthesize(app));

  // The rest are named within their API, pool or role, or only refer to a name.
  const scoped = /AppSync::(?!GraphQLApi)|UserPoolGroup|IAM::Policy|CloudWatch::Alarm/;
  const names = stacks
    .flatMap(({ Resources }) => Object.values<{ Type: string; Properties?: object }>(Resources))
    .filter(({ Type }) => !scoped.test(Type))
    .flatMap(({ Type, Properties = {} }) =>
      Object.entries(Properties)
        .filter(([key, value]) => /Name$/.test(key) && typeof value === "string")
        .map(([, value]) => `${Type} ${value}`),
    );
  expect(names.length).toBeGreaterThanOrEqual(3);
  expect(names).toEqual([...new Set(names)]);
  expect(
    stacks.flatMap(({ all }) => all("AWS::CloudWatch::Alarm")).filter(({ AlarmName }) => AlarmName),
  ).toEqual([]);
});
