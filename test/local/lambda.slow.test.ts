import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { MAX_INSTANCES, Pool } from "../../local/lambda/pool.js";
import { temporaryFolder } from "../support/index.js";
import { startFixture } from "./fixture/stack.js";

vi.stubEnv("AWS_PROFILE", "the-users-own");
const { stack, invoke, lines, drain, options } = await startFixture();

describe("a function", () => {
  test("gets its payload, and its reply comes back", async () => {
    const value = { text: "漫画 📚", none: null, list: [0.1] };
    expect((await invoke("echo", value)).result).toEqual(value);
  });

  test("has its role's credentials, a context, and none of the user's environment", async () => {
    const { env, context, remaining } = (await invoke("describe")).result;
    expect(env).toMatchObject({
      KEPT: "template",
      REPLACED: "options",
      AWS_ACCESS_KEY_ID: stack.credentialsFor(stack.outputs.LambdaRole!).accessKeyId,
      AWS_ENDPOINT_URL: expect.stringMatching(/^http:\/\/127\.0\.0\.1:/),
      AWS_EC2_METADATA_DISABLED: "true",
    });
    expect([env.AWS_PROFILE, env.HOME]).toEqual([undefined, undefined]);
    expect(context).toMatchObject({ functionName: "Worker", awsRequestId: expect.any(String) });
    expect(remaining).toBeGreaterThan(0);
    expect(remaining).toBeLessThanOrEqual(60_000);
  });

  test.each([
    ["fail", undefined, "worker", "It broke"],
    ["exit", undefined, "worker", "exited"],
    ["spin", undefined, "hasty", "timed out after 2.00 seconds"],
    ["text", 6 * 1024 * 1024, "worker", "Response payload size"],
  ] as const)("reports %s, and works afterwards", async (command, input, field, message) => {
    const { error } = await invoke(command, input, field);
    expect(error).toMatchObject({ type: "Lambda:Unhandled", message: expect.stringContaining(message) });
    expect((await invoke("echo", 1, field)).result).toBe(1);
  });

  test("runs on a bounded number of instances, one call at a time on each", async () => {
    const replies = await Promise.all(Array.from({ length: 40 }, () => invoke("overlap")));
    expect(replies.map(({ result }) => result.atOnce)).toEqual(Array(40).fill(1));
    expect(new Set(replies.map(({ result }) => result.threadId)).size).toBeLessThanOrEqual(MAX_INSTANCES);
  });

  test("throttles a call that has waited so long that its caller may be gone", async () => {
    const gate = join(await temporaryFolder(), "open");
    const arrivals = vi.spyOn(Pool.prototype, "invoke");
    onTestFinished(() => void vi.restoreAllMocks());
    const calls = Array.from({ length: MAX_INSTANCES + 2 }, () => invoke("waitFor", gate));
    await expect.poll(() => arrivals.mock.calls).toHaveLength(MAX_INSTANCES + 2);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 15_001);
    await writeFile(gate, "");

    const outcomes = (await Promise.all(calls)).map(({ result, error }) => result ?? error.type);
    expect(outcomes.sort()).toEqual([
      ...Array(2).fill("Lambda:TooManyRequestsException"),
      ...Array(MAX_INSTANCES).fill("ran"),
    ]);
    expect((await invoke("echo", 1)).result).toBe(1);
  });

  test("cannot be called by a role without the grant", async () => {
    expect((await invoke("echo", 1, "forbidden")).error.type).toBe("Lambda:AccessDeniedException");
  });

  test("is tried three times for a failing event, whose caller does not wait", async () => {
    expect((await invoke("fail", "an attempt", "worker", "Event")).error).toBeFalsy();
    await stack.idle();
    await expect.poll(() => lines("Worker").filter((line) => line === "an attempt")).toHaveLength(3);
  });

  test("refuses an event over 256 KB", async () => {
    const { error } = await invoke("echo", "x".repeat(256 * 1024), "worker", "Event");
    expect(error.type).toBe("Lambda:RequestTooLargeException");
  });
});

describe("a function's calls to AWS", () => {
  const using =
    (sdk: string, client: string, run = invoke) =>
    async (command: string, input: object, config?: object) =>
      (await run("aws", { sdk, client, command: `${command}Command`, input, config })).result;
  const dynamodb = using("dynamodb", "DynamoDBClient");
  const sqs = using("sqs", "SQSClient");
  const secrets = using("secrets-manager", "SecretsManagerClient");
  const query = (key: string) => ({
    TableName: "Items",
    KeyConditionExpression: "#key = :value",
    ExpressionAttributeNames: { "#key": key },
    ExpressionAttributeValues: { ":value": { S: "a" } },
  });
  const put = [{ PutRequest: { Item: { pk: { S: "a" } } } }];

  test("reach DynamoDB when granted", async () => {
    await dynamodb("BatchWriteItem", { RequestItems: { Items: put } });
    expect((await dynamodb("Query", query("pk"))).Items).toEqual([{ pk: { S: "a" } }]);
  });

  test.each([
    ["an action", "Scan", { TableName: "Items" }],
    ["an index", "Query", { ...query("owner"), IndexName: "by-owner" }],
    ["one table of a batch", "BatchWriteItem", { RequestItems: { Items: put, Images: put } }],
  ])("are denied %s that is not granted", async (_, command, input) => {
    expect((await dynamodb(command, input)).refused).toBe("AccessDeniedException");
  });

  test("are refused with other credentials", async () => {
    const credentials = { accessKeyId: "other", secretAccessKey: "other" };
    expect((await dynamodb("Query", query("pk"), { credentials })).refused).toBe(
      "UnrecognizedClientException",
    );
  });

  test.each([false, true])("reach only the granted queue (sent to its URL: %s)", async (byQueueUrl) => {
    const send = (queue: string) =>
      sqs("SendMessage", { QueueUrl: stack.outputs[queue], MessageBody: "hi" }, { byQueueUrl });
    await send("Plain");
    expect(await drain(stack.outputs.Plain!)).toEqual(["hi"]);
    expect((await send("Impatient")).refused).toBe("AccessDeniedException");
  });

  test("to a service that does not run here get a refusal that says so", async () => {
    const { env } = (await invoke("describe")).result;
    const response = await fetch(`${env.AWS_ENDPOINT_URL}/2015-03-31/functions`);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining("runs only")]);
  });

  test("read only the granted secret, which is the same after a restart", async () => {
    const SecretId = stack.outputs.Secret;
    const { SecretString } = await secrets("GetSecretValue", { SecretId });
    expect(SecretString).toMatch(/^\w{40}$/);
    expect((await secrets("GetSecretValue", { SecretId: stack.outputs.OtherSecret })).refused).toBe(
      "AccessDeniedException",
    );

    await stack.stop();
    const again = using("secrets-manager", "SecretsManagerClient", (await startFixture(options)).invoke);
    expect((await again("GetSecretValue", { SecretId })).SecretString).toBe(SecretString);
  });
});
