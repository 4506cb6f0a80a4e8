import { CfnOutput, Duration, Stack } from "aws-cdk-lib";
import { Code, Function, Runtime } from "aws-cdk-lib/aws-lambda";
import { beforeAll, expect, test, vi } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { readOutputs } from "../../client/outputs.js";
import { ENVIRONMENT } from "../../model/location.js";
import { PATIENT } from "../client/support.js";
import { useStack } from "../support/index.js";
import { ownStack, synthesize, type Synthesized } from "./support.js";

const local = useStack();
let shop: Synthesized;

function addFunction(stack: Stack, id: string, timeout?: Duration) {
  const code = Code.fromInline("exports.handler = () => {};");
  return new Function(stack, id, { code, handler: "index.handler", runtime: Runtime.NODEJS_24_X, timeout });
}

beforeAll(() => {
  const { app, stack, memory } = ownStack(() => ({ hostConsole: false }));
  memory.connect(addFunction(stack, "Hasty"));
  memory.connect(addFunction(stack, "Brisk", Duration.seconds(29)));
  memory.connect(addFunction(stack, "Patient", Duration.seconds(30)));
  new CfnOutput(stack, "GraphqlUrl", { value: "https://catalogue.example/graphql" });
  shop = synthesize(app).Shop;
});

test("a connected function gets the orchestrator's rights and the memory's place", () => {
  const lambda = shop.all("AWS::Lambda::Function").find(({ logicalId }) => logicalId.startsWith("Patient"));
  expect(Object.keys(lambda.Environment.Variables)).toEqual(Object.values(ENVIRONMENT));
  const policies = JSON.stringify(
    shop.all("AWS::IAM::Policy").filter(({ logicalId }) => logicalId.startsWith("Patient")),
  );
  expect(policies).toMatch(/fields\/appendTurn/);
  expect(policies).toMatch(/sqs:SendMessage/);
  expect(policies).not.toMatch(/fields\/eraseCustomer/);
});

test("only a function with under 30 seconds gets a warning", () => {
  const warnings = shop.artifact.messages.filter(({ entry }) => `${entry.data}`.includes("deadline"));
  expect(warnings.map(({ id, level }) => `${level} ${id}`).sort()).toEqual([
    "warning /Shop/Brisk",
    "warning /Shop/Hasty",
  ]);
});

test("with those variables a client needs no outputs, and without them it says what to do", async () => {
  expect(() => new MemoryClient()).toThrow(/memory\.connect\(fn\)/);
  for (const [field, name] of Object.entries(ENVIRONMENT)) vi.stubEnv(name, local.outputs[field]);
  const credentials = local.outputs.credentials.orchestrator;
  const chat = await new MemoryClient({ credentials, deadlineMs: PATIENT, metrics: false }).open();
  expect(await local.orchestrator.session({ sessionId: chat.sessionId })).toMatchObject({ turnCount: 0 });
});

test("the outputs of a user's own app lead to the memory, and not to another API of theirs", () => {
  const deployed = (host: string) =>
    Object.fromEntries(
      Object.entries(shop.artifact.template.Outputs).map(([name, { Value }]) => [
        name,
        typeof Value === "string" ? Value : `https://${host}/${name.replace(/[\dA-F]{8}$/, "")}`,
      ]),
    );
  const [first, second] = [deployed("first.example"), deployed("second.example")];

  expect(readOutputs({ Shop: first })).toMatchObject({
    graphqlUrl: "https://first.example/MemoryGraphqlUrl",
    writeBehindQueueUrl: "https://first.example/MemoryWriteBehindQueueUrl",
    region: "us-east-1",
  });
  expect(() => readOutputs({ Shop: first, Outlet: second })).toThrow(/several memories, in: Shop, Outlet/);
  const GraphqlUrl = "https://second.example/MemoryGraphqlUrl";
  expect(readOutputs({ Shop: first, Outlet: { ...second, GraphqlUrl } }).graphqlUrl).toBe(GraphqlUrl);
});
