import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Template } from "aws-cdk-lib/assertions";
import { expect, onTestFinished, test } from "vitest";
import { ChatStack } from "../../examples/orchestrator/stack.js";
import { ENVIRONMENT } from "../../model/location.js";
import { newApp } from "../cdk/support.js";
import { launchChromium } from "../console/chromium.js";
import { says, startBedrock } from "../support/bedrock.js";
import { projectPath, spawnNode, temporaryFolder, useStack } from "../support/index.js";
import { needs } from "../support/needs.js";
import { partsOf } from "./parts.js";

const memory = useStack();

/** What `npm run example` runs. */
const spawnExample = (env: object) =>
  spawnNode(["--import", "tsx", "examples/orchestrator/main.ts"], {
    cwd: projectPath(),
    env: { PORT: "0", BEDROCK_MODEL_ID: "", ...env },
  });

test("the example's page remembers a conversation, and its tool asks for a person", async () => {
  needs("chromium");
  const OUTPUTS = join(await temporaryFolder(), "outputs.json");
  await writeFile(OUTPUTS, JSON.stringify(memory.outputs));
  const [example, browser] = [spawnExample({ OUTPUTS }), await launchChromium()];
  onTestFinished(async () => void (await Promise.all([example.stop(), browser.close()])));
  await example.printed("Ask it");
  const { page, say, shows, sessionId } = partsOf(await browser.newPage());
  await page.goto(/page is at (\S+\d)/.exec(example.output.stdout)![1]);

  await say("I like Berserk");
  await say("What next?");
  await shows("Before that you said: I like Berserk");
  await say("A person, please");
  await shows("A person will join shortly.");
  expect((await memory.orchestrator.session({ sessionId: await sessionId() })).status).toBe("WAITING");
});

test("with no running stack, the example says how to start one", async () => {
  const { code, stderr } = await spawnExample({ OUTPUTS: join(await temporaryFolder(), "missing.json") })
    .exited;
  expect([code, stderr]).toEqual([1, expect.stringContaining("manga-memory local")]);
});

/** Calls a bundle as a function URL would, with a stand-in for the streaming of Lambda's runtime. */
const INVOKE = `
  const { PassThrough } = require("node:stream");
  const { text } = require("node:stream/consumers");
  globalThis.awslambda = {
    streamifyResponse: (handler) => handler,
    HttpResponseStream: { from: (stream, head) => Object.assign(stream, { head }) },
  };
  async function post(rawPath, body, cookies) {
    const headers = { "content-type": "application/json", origin: "https://shop.example.test", "sec-fetch-site": "same-origin" };
    const requestContext = { domainName: "id.lambda-url.example.test", http: { method: "POST" } };
    const event = { version: "2.0", rawPath, rawQueryString: "", headers, cookies, requestContext, body: JSON.stringify(body) };
    const stream = new PassThrough();
    const [reply] = await Promise.all([text(stream), require(process.argv[1]).handler(event, stream, {})]);
    return [reply, stream.head.cookies.map((cookie) => cookie.split(";")[0])];
  }
  post("/chat/init", {}).then(async ([opened, cookies]) => {
    const messages = [{ id: crypto.randomUUID(), text: "Hi" }];
    console.log((await post("/chat/message", { sessionId: JSON.parse(opened).sessionId, messages }, cookies))[0]);
  });`;

test("the CDK example synthesizes a streaming function URL, and its bundle answers with Bedrock", async () => {
  const stack = new ChatStack(newApp(), "MangaChat", { modelId: "a-model" });
  const template = Template.fromStack(stack);
  template.hasResourceProperties("AWS::Lambda::Url", { AuthType: "AWS_IAM", InvokeMode: "RESPONSE_STREAM" });
  for (const Action of ["lambda:InvokeFunctionUrl", "lambda:InvokeFunction"])
    template.hasResourceProperties("AWS::Lambda::Permission", {
      Action,
      Principal: "cloudfront.amazonaws.com",
    });

  const bedrock = await startBedrock(() => says("Hello"));
  onTestFinished(bedrock.stop);
  const { graphqlUrl, writeBehindQueueUrl, tableName, credentials, region } = memory.outputs;
  const bundle = join(
    stack.node.findChild("Chat").node.findChild("Code").node.findChild("Stage").absoluteStagedPath,
    "index.js",
  );
  const env = {
    [ENVIRONMENT.graphqlUrl]: graphqlUrl,
    [ENVIRONMENT.writeBehindQueueUrl]: writeBehindQueueUrl,
    [ENVIRONMENT.tableName]: tableName,
    BEDROCK_MODEL_ID: "a-model",
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: bedrock.endpoint,
    AWS_REGION: region,
    AWS_PROFILE: undefined,
    AWS_ACCESS_KEY_ID: credentials.orchestrator.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.orchestrator.secretAccessKey,
  };
  const { stdout, stderr } = await spawnNode(["--eval", INVOKE, bundle], { env }).exited;
  expect(stdout, stderr).toContain('{"type":"done","reply":"Hello"');
  expect(bedrock.requests).toMatchObject([{ path: "/model/a-model/converse", body: { toolConfig: {} } }]);
});
