import { Stack, Token } from "aws-cdk-lib";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import { Policy, PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { Function } from "aws-cdk-lib/aws-lambda";
import { acknowledge } from "./acknowledge.js";
import type { Functions } from "./functions.js";
import { MAX_LAMBDA_TIMEOUT } from "./settings.js";
import { grantTable } from "./tables.js";

const TABLE_ACTIONS = [
  "dynamodb:GetItem",
  "dynamodb:Query",
  "dynamodb:PutItem",
  "dynamodb:UpdateItem",
  "dynamodb:DeleteItem",
];

/** `provider.model`, which an inference profile prefixes with its geography, and either one's ARN. */
const MODEL_ID =
  /^(?<arn>arn:[\w-]+:bedrock:[\w-]+:\d*:(?:foundation-model|inference-profile)\/)?(?<geography>(?:[a-z]{2}|us-gov|apac|global)\.(?=[a-z\d-]+\.[a-z]))?(?<model>[a-z\d-]+\.[\w.:-]+)$/;

function invokeModel(resource: string, conditions?: Record<string, unknown>): PolicyStatement {
  return new PolicyStatement({ actions: ["bedrock:InvokeModel"], resources: [resource], conditions });
}

function statementsFor(stack: Stack, modelId: string): PolicyStatement[] {
  const { arn, geography, model } = MODEL_ID.exec(modelId)?.groups ?? {};
  if (model === undefined) {
    const given = Token.isUnresolved(modelId) ? "a value known only at deployment" : `"${modelId}"`;
    throw new Error(
      `summaryModelId must name one foundation model or cross-Region inference profile, such as "us.amazon.nova-lite-v1:0", not ${given}.`,
    );
  }
  const modelIn = (region: string): string =>
    `arn:${stack.partition}:bedrock:${region}::foundation-model/${model}`;
  if (geography === undefined) return [invokeModel(arn ? modelId : modelIn(stack.region))];

  // A profile sends each request to the model in one of several Regions.
  const profile = arn
    ? modelId
    : stack.formatArn({ service: "bedrock", resource: "inference-profile", resourceName: modelId });
  return [
    invokeModel(profile),
    invokeModel(modelIn("*"), { StringEquals: { "bedrock:InferenceProfileArn": profile } }),
  ];
}

export function createSummarizer(functions: Functions, table: ITableV2, modelId?: string): Function {
  const summarizer = functions.add("Summaries", {
    bundle: "summaries",
    description: "Keeps each session's rolling summary",
    timeout: MAX_LAMBDA_TIMEOUT,
    // One whole vCPU: rebuilding a summary is CPU-bound.
    memorySize: 1769,
    environment: { SUMMARY_MODEL_ID: modelId ?? "" },
  });
  grantTable(table, summarizer, TABLE_ACTIONS);
  if (modelId !== undefined) {
    const policy = new Policy(summarizer, "Model", {
      statements: statementsFor(Stack.of(functions), modelId),
    });
    summarizer.role?.attachInlinePolicy(policy);
    acknowledge(
      policy,
      "IAM5",
      "An inference profile picks the Region of its one model. A condition names the profile.",
    );
  }
  return summarizer;
}
