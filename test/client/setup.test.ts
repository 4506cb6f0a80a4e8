import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { afterEach, expect, test, vi } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { readOutputs } from "../../client/outputs.js";
import { projectPath, temporaryFolder, useStack } from "../support/index.js";

const stack = useStack();
const GraphqlUrl = "https://abc.appsync-api.eu-west-1.amazonaws.com/graphql";
afterEach(() => void vi.unstubAllEnvs());

async function fileOf(contents: string | Buffer) {
  const path = join(await temporaryFolder(), "outputs.json");
  await writeFile(path, contents);
  return path;
}

/** A stack's outputs, as the CDK names those of a construct. */
const deployed = (outputs: object) =>
  Object.fromEntries(
    Object.entries({ WriteBehindQueueUrl: "https://q/1", ...outputs }).map(([name, value]) => [
      `Memory${name}0A1B2C3D`,
      value,
    ]),
  );

test.each([
  ["UTF-8", (json: string) => json],
  ["UTF-8 with a mark", (json: string) => `\uFEFF${json}\r\n`],
])("an outputs file in %s loads", async (_, encode) => {
  expect(readOutputs(await fileOf(encode(JSON.stringify(stack.outputs))))).toEqual(
    readOutputs(stack.outputs),
  );
});

test("the CDK's outputs load, and an AppSync URL is enough", () => {
  const Memory = { GraphqlUrl, Region: "eu-west-1", TableName: "t", WriteBehindQueueUrl: "https://q/1" };
  const expected = {
    graphqlUrl: GraphqlUrl,
    region: "eu-west-1",
    tableName: "t",
    writeBehindQueueUrl: "https://q/1",
  };
  expect(
    readOutputs({ Other: { GraphqlUrl: "https://catalogue.example" }, Memory: deployed(Memory) }),
  ).toEqual(expected);
  expect(readOutputs(Memory)).toEqual(expected);
  expect(readOutputs({ graphqlUrl: GraphqlUrl })).toEqual({ graphqlUrl: GraphqlUrl, region: "eu-west-1" });
});

test("AWS_REGION chooses among the stacks of several Regions", () => {
  const inTokyo = GraphqlUrl.replace("eu-west-1", "ap-northeast-1");
  const outputs = {
    Home: deployed({ GraphqlUrl, Region: "eu-west-1" }),
    Tokyo: deployed({ GraphqlUrl: inTokyo, Region: "ap-northeast-1" }),
  };
  vi.stubEnv("AWS_REGION", "ap-northeast-1");
  expect(readOutputs(outputs)).toMatchObject({ graphqlUrl: inTokyo, region: "ap-northeast-1" });
  vi.stubEnv("AWS_REGION", "us-east-1");
  expect(() => readOutputs(outputs)).toThrow(/Home, Tokyo\. .*--stack/);
  expect(readOutputs(outputs, "Tokyo").graphqlUrl).toBe(inTokyo);
  expect(() => readOutputs(outputs, "Osaka")).toThrow('no stack "Osaka". These have a memory: Home, Tokyo.');
});

test("bad settings name their cause", async () => {
  const truncated = await fileOf('{"graphqlUrl": ');
  const { outputs } = stack;
  for (const [options, cause] of [
    [{ outputs: `${truncated}.missing` }, "ENOENT"],
    [{ outputs: truncated }, "not a JSON object"],
    [{ outputs: 7 }, "outputs must be"],
    [{ outputs: { graphqlUrl: undefined } }, "no graphqlUrl"],
    [{ outputs: { graphqlUrl: "localhost:1" } }, "http or https URL"],
    [{ outputs: { A: deployed({ GraphqlUrl }), B: deployed({ GraphqlUrl }) } }, "A, B"],
    [{ outputs: { Catalogue: { GraphqlUrl } } }, "no stack with a ConversationMemory"],
    [{ outputs: await fileOf(Buffer.from("\uFEFF{}", "utf16le")) }, "UTF-8"],
    [{ outputs, deadlineMs: 0 }, "deadlineMs"],
    [{ outputs, cache: { ttlSeconds: 3601 } }, "cache.ttlSeconds"],
    [{ outputs, cache: { redis: "redis://" } }, "cache.redis"],
  ]) {
    expect(() => new MemoryClient(options)).toThrow(cause);
  }
});

test("without credentials in the outputs, the standard chain signs", async () => {
  const { graphqlUrl, region, credentials } = stack.outputs;
  vi.stubEnv("AWS_PROFILE", undefined);
  vi.stubEnv("AWS_REGION", region);
  vi.stubEnv("AWS_ACCESS_KEY_ID", credentials.orchestrator.accessKeyId);
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", credentials.orchestrator.secretAccessKey);
  const memory = new MemoryClient({ outputs: { graphqlUrl } });
  const { sessionId } = await memory.startSession();
  await expect(memory.eraseSession({ sessionId })).rejects.toMatchObject({ errorType: "Unauthorized" });
});

test("importing the client loads six packages, and no code but its own and the model's", async () => {
  const { metafile } = await build({
    absWorkingDir: projectPath(),
    entryPoints: ["client/index.ts"],
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    write: false,
    metafile: true,
  });
  const [{ imports }] = Object.values(metafile.outputs);
  const eager = imports.filter(({ kind, path }) => kind === "import-statement" && !path.startsWith("node:"));
  expect(new Set(eager.map(({ path }) => path))).toEqual(
    new Set(["@smithy/hash-node", "@smithy/signature-v4", "cockatiel", "image-meta", "lru-cache", "p-queue"]),
  );
  expect(new Set(Object.keys(metafile.inputs).map((file) => file.split("/")[0]))).toEqual(
    new Set(["client", "model"]),
  );
});

test("a script that has had a conversation ends by itself, having printed its metric", async () => {
  const script = `
    import { MemoryClient } from "./client/index.ts";
    const chat = await new MemoryClient({ outputs: process.argv[1], deadlineMs: 1e9 }).open();
    await (await chat.begin({ messageId: "m", text: "q" })).save("a");
    for await (const turn of chat.watch()) break;`;
  const args = [
    "--import",
    "tsx",
    "--input-type",
    "module",
    "--eval",
    script,
    await fileOf(JSON.stringify(stack.outputs)),
  ];
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: projectPath(),
    timeout: 200_000,
  });
  expect(JSON.parse(stdout)).toMatchObject({ memory_load_latency: expect.any(Number) });
});
