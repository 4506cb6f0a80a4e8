import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Aws, Duration, Stack } from "aws-cdk-lib";
import { UserPool } from "aws-cdk-lib/aws-cognito";
import { Key } from "aws-cdk-lib/aws-kms";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import { describe, expect, test } from "vitest";
import { ConversationMemory, type ConversationMemoryProps } from "../../cdk/index.js";
import { temporaryFolder } from "../support/hooks.js";
import { projectPath } from "../support/paths.js";
import { appWith, newApp, ownStack, PROVISIONED, stacksWith } from "./support.js";

const elsewhere = new Stack();
const encryptionKey = new Key(elsewhere, "Key");
const userPool = new UserPool(elsewhere, "Pool");
const tableName = "chat";
const replicated = { tableName, replicaRegions: ["eu-west-1"] };
const keyIn = (region: string) => `arn:aws:kms:${region}:111122223333:key/1`;

test.each<[ConversationMemoryProps, string]>([
  [{ userPool, requireMfa: true }, "requireMfa cannot be used with userPool"],
  [{ ...replicated, homeRegion: "us-west-2" }, "replicaRegions cannot be used with homeRegion"],
  [
    { tableName, homeRegion: "us-west-2", provisioned: PROVISIONED },
    "provisioned cannot be used with homeRegion",
  ],
  [{ replicaRegions: ["eu-west-1"] }, "replicaRegions needs tableName"],
  [{ homeRegion: "eu-west-1" }, "homeRegion needs tableName"],
  [
    { ...replicated, tableName: Aws.STACK_NAME },
    "replicaRegions needs a tableName that is known at synthesis",
  ],
  [
    { tableName: Aws.STACK_NAME, homeRegion: "eu-west-1" },
    "homeRegion needs a tableName that is known at synthesis",
  ],
  [{ tableName, homeRegion: "us-east-1" }, "homeRegion has us-east-1, which is this stack's own"],
  [{ tableName, replicaRegions: ["Ireland"] }, 'replicaRegions has "Ireland"'],
  [{ tableName, replicaRegions: ["eu-west-1", "eu-west-1"] }, "replicaRegions has eu-west-1 twice"],
  [{ ...replicated, encryptionKey }, "needs a key for eu-west-1 in replicaKeyArns"],
  [
    { ...replicated, replicaKeyArns: { "eu-west-1": keyIn("eu-west-1") } },
    "replicaKeyArns needs encryptionKey",
  ],
  [
    { ...replicated, encryptionKey, replicaKeyArns: { "eu-west-1": keyIn("us-east-1") } },
    "a key in eu-west-1",
  ],
  [
    { provisioned: { ...PROVISIONED, read: { min: 10, max: 5 } } },
    "provisioned.read.max must be a whole number of at least 10",
  ],
  [
    { provisioned: { ...PROVISIONED, targetUtilizationPercent: 95 } },
    "targetUtilizationPercent must be a whole number from 20 to 90",
  ],
  [
    { warmThroughput: { writeUnitsPerSecond: 100 } },
    "warmThroughput.writeUnitsPerSecond must be a whole number of at least 4000",
  ],
  [{ warmThroughput: {} }, "warmThroughput needs"],
  [{ backupRetention: Duration.hours(36) }, "backupRetention in days"],
  [{ logRetention: RetentionDays.INFINITE }, "logRetention must be finite"],
  [{ tableName: "my table" }, "tableName must be"],
  [
    { webAclArn: "arn:aws:wafv2:us-east-1:111122223333:global/webacl/a/b" },
    "webAclArn must be the ARN of a regional",
  ],
])("wrong or conflicting props are refused by name, case %#", (props, message) => {
  expect(() => ownStack(() => props)).toThrow(message);
});

test("a key or a replica needs a stack that knows its Region", () => {
  const stack = new Stack(newApp());
  expect(() => new ConversationMemory(stack, "A", { encryptionKey })).toThrow(
    "encryptionKey needs a stack with env.region",
  );
  expect(() => new ConversationMemory(stack, "B", replicated)).toThrow(
    "replicaRegions needs a stack with env.region",
  );
});

describe("the settings of cdk deploy", () => {
  test.each([
    ["{customerKey: true}", '"memory" is not JSON'],
    [{ customerkey: true }, 'memory: Unrecognized key: "customerkey"'],
    [{ requireMfa: "false" }, /memory\.requireMfa: .*expected boolean/],
    [{ retentionHours: { guest: 0 } }, "memory.retentionHours.guest"],
    [{ logDays: 10 }, /memory\.logDays: .*7\|14\|30/],
    [{ customerKey: true }, "memory.customerKey: needs region"],
    [
      { region: "us-east-1", replicaRegions: ["eu-west-1"], userPoolId: "us-east-1_A" },
      "memory.userPoolId: belongs to one Region",
    ],
    [{ region: "us-east-1", replicaRegions: ["us-east-1"], customerKey: true }, "this stack's own Region"],
  ])("refuse %j", (config, message) => {
    expect(() => appWith(config as object)).toThrow(message);
  });

  test("reach the functions, and can leave the console and tracing out", () => {
    const { all } = stacksWith({
      gzipAboveBytes: 7,
      claimIdleMinutes: 2,
      summaryModelId: "amazon.nova-lite-v1:0",
      hostConsole: false,
      tracing: false,
    }).MangaMemory;
    expect(all("AWS::Lambda::Function").map(({ Environment }) => Environment.Variables)).toContainEqual(
      expect.objectContaining({
        GZIP_ABOVE_BYTES: "7",
        CLAIM_IDLE_SECONDS: "120",
        SUMMARY_MODEL_ID: "amazon.nova-lite-v1:0",
      }),
    );
    expect(all("AWS::CloudFront::Distribution")).toEqual([]);
    expect(all("AWS::AppSync::GraphQLApi")).toMatchObject([{ XrayEnabled: false }]);
    expect(all("AWS::Lambda::Function").filter(({ TracingConfig }) => TracingConfig)).toEqual([]);
    expect(JSON.stringify(all("AWS::IAM::Policy"))).not.toContain("xray:");
  });

  async function runApp(memory: string) {
    const outdir = await temporaryFolder();
    const env = { ...process.env, CDK_OUTDIR: outdir, CDK_CONTEXT_JSON: JSON.stringify({ memory }) };
    const args = ["--import", "tsx", "cdk/app.ts"];
    return { outdir, ...spawnSync(process.execPath, args, { cwd: projectPath(), env, encoding: "utf8" }) };
  }

  test("reach the template, as the CLI passes them", async () => {
    const { status, outdir } = await runApp('{"stackName":"Staging","tableName":"staging-chat"}');
    expect(status).toBe(0);
    expect(readFileSync(join(outdir, "Staging.template.json"), "utf8")).toContain('"staging-chat-erasures"');
  });

  test("fail with a message and no stack trace", async () => {
    const { status, stderr } = await runApp('{"gzipAboveBytes":-1}');
    expect(status).toBe(1);
    expect(stderr.trim().split("\n").at(-1)).toBe(
      "gzipAboveBytes must be a whole number of at least 0, not -1.",
    );
  });
});
