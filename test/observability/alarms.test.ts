import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { METRIC_NAMESPACE } from "../../model/metrics.js";
import { stacksWith, VARIANTS } from "../cdk/support.js";
import { projectPath } from "../support/paths.js";
import { monitoringOf, ofAlarm } from "./watched.js";

const TABLE_OR_INDEX = ["TableName", "GlobalSecondaryIndexName,TableName"];

/** The sets of dimensions that AWS publishes each metric with. CloudWatch finds no data under any other. */
const PUBLISHED: Record<string, string[]> = {
  "AWS/AppSync 4XXError": ["GraphQLAPIId"],
  "AWS/AppSync 5XXError": ["GraphQLAPIId"],
  "AWS/AppSync GraphQLError": ["API_Id,Resolver"],
  "AWS/AppSync InboundMessageDropped": ["GraphQLAPIId"],
  "AWS/AppSync InvalidationRequestDropped": ["GraphQLAPIId"],
  "AWS/AppSync Latency": ["GraphQLAPIId"],
  "AWS/AppSync PublishDataMessageServerError": ["GraphQLAPIId"],
  "AWS/DynamoDB ConsumedWriteCapacityUnits": TABLE_OR_INDEX,
  "AWS/DynamoDB ProvisionedWriteCapacityUnits": TABLE_OR_INDEX,
  "AWS/DynamoDB ReadThrottleEvents": TABLE_OR_INDEX,
  "AWS/DynamoDB ReplicationLatency": ["ReceivingRegion,TableName"],
  "AWS/DynamoDB SuccessfulRequestLatency": ["Operation,TableName"],
  "AWS/DynamoDB SystemErrors": ["Operation,TableName"],
  "AWS/DynamoDB UserErrors": [""],
  "AWS/DynamoDB WriteThrottleEvents": TABLE_OR_INDEX,
  "AWS/Lambda Duration": ["FunctionName"],
  "AWS/Lambda Errors": ["FunctionName"],
  "AWS/Lambda IteratorAge": ["FunctionName"],
  "AWS/Lambda Throttles": ["FunctionName"],
  "AWS/SQS ApproximateAgeOfOldestMessage": ["QueueName"],
  "AWS/SQS ApproximateNumberOfMessagesVisible": ["QueueName"],
};

const stacks = stacksWith(VARIANTS["multi-Region"]);
const home = monitoringOf(stacks.MangaMemory.artifact.template);
const replica = monitoringOf(stacks["MangaMemory-eu-west-1"].artifact.template);

describe.each([
  ["the home Region", home, 4],
  ["a replica's Region", replica, 3],
])("in %s", (_, { all, alarms, dashboards, metrics }, dashboardCount) => {
  const alarmed = (name: string, dimension: string) =>
    alarms.flatMap(ofAlarm).flatMap((metric) => (metric.name === name ? [metric.dimensions[dimension]] : []));

  test("every AWS metric has the dimensions that AWS publishes", () => {
    expect(dashboards).toHaveLength(dashboardCount);
    for (const { namespace, name, dimensions } of metrics.filter(
      ({ namespace }) => namespace !== METRIC_NAMESPACE,
    )) {
      expect(PUBLISHED[`${namespace} ${name}`] ?? [], name).toContain(Object.keys(dimensions).sort().join());
    }
  });

  test("every alarm notifies the topic, and has a section in the runbook", () => {
    const headings = readFileSync(projectPath("docs/operations.md"), "utf8")
      .match(/^### .*/gm)!
      .join(" ")
      .split(/\W+/);
    for (const { AlarmActions, AlarmDescription } of alarms) {
      expect(AlarmActions).toEqual([all("AWS::SNS::Topic")[0].logicalId]);
      expect(headings).toContain(/See (\w+)/.exec(AlarmDescription)![1]);
    }
  });

  test("every queue has an alarm on its age, and every dead-letter queue on its depth", () => {
    const queues = all("AWS::SQS::Queue");
    const names = (hasRedrive: boolean) =>
      queues
        .filter(({ RedrivePolicy }) => Boolean(RedrivePolicy) === hasRedrive)
        .map(({ logicalId }) => logicalId)
        .sort();

    expect(names(false)).toHaveLength(2);
    expect(alarmed("ApproximateAgeOfOldestMessage", "QueueName").sort()).toEqual(names(true));
    expect(alarmed("ApproximateNumberOfMessagesVisible", "QueueName").sort()).toEqual(names(false));
  });

  test.each(["4XXError", "InboundMessageDropped", "InvalidationRequestDropped"])(
    "passing a quota of AppSync's has an alarm, on %s",
    (name) => expect(alarmed(name, "GraphQLAPIId")).toHaveLength(1),
  );

  test("every function of ours is watched for errors", () => {
    const ours = all("AWS::Lambda::Function")
      .map(({ logicalId }) => logicalId)
      .filter((id) => id.startsWith("MemoryFunctions"));
    expect(alarmed("Errors", "FunctionName").sort()).toEqual(ours.sort());
  });

  test.each(["ReadThrottleEvents", "WriteThrottleEvents"])(
    "the table and each index have an alarm on %s",
    (name) => {
      const indexes = home
        .all("AWS::DynamoDB::GlobalTable")[0]
        .GlobalSecondaryIndexes.map(({ IndexName }) => IndexName);
      expect(alarmed(name, "GlobalSecondaryIndexName")).toEqual([undefined, ...indexes]);
    },
  );

  test("every resolver sends the metric of its errors", () => {
    expect(new Set(all("AWS::AppSync::Resolver").map(({ MetricsConfig }) => MetricsConfig))).toEqual(
      new Set(["ENABLED"]),
    );
  });
});
