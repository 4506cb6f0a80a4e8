// Runs the README's own text.

import { exec } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { expect, onTestFinished, test } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { says, startBedrock } from "../support/bedrock.js";
import { allTurns, contentsOf, projectPath, startLocalCli, temporaryFolder } from "../support/index.js";

const blocks = [...readFileSync(projectPath("README.md"), "utf8").matchAll(/```(\w+)\n([^]*?)```/g)];
const block = (language: string, containing = "") =>
  blocks.find(([, name, code]) => name === language && code.includes(containing))![2];

async function npmStart() {
  const folder = await temporaryFolder();
  const local = await startLocalCli(join(folder, ".manga-memory"), []);
  onTestFinished(async () => void (await local.stop()));
  return { folder, ...local };
}

/** A Bedrock client whose model counts the messages that it is sent. */
async function countingModel() {
  const { endpoint, stop } = await startBedrock(({ messages }) => says(`I see ${messages.length}.`));
  onTestFinished(stop);
  return new BedrockRuntimeClient({
    endpoint,
    region: "us-east-1",
    credentials: { accessKeyId: "local", secretAccessKey: "local" },
  });
}

test("the request gets the reply", async () => {
  const { folder, outputs } = await npmStart();
  const command = block("sh", "curl").replace("http://127.0.0.1:4000/graphql", outputs.graphqlUrl);

  const { stdout } = await promisify(exec)(command, { cwd: folder });

  expect(JSON.parse(stdout)).toEqual(JSON.parse(block("json")));
});

test("the six lines answer each message once, and leave a claimed conversation alone", async () => {
  const { outputsPath, orchestrator, agent } = await npmStart();
  const code = block("ts").replace(".manga-memory/outputs.json", outputsPath);
  const given = {
    MemoryClient,
    ConverseCommand,
    bedrock: await countingModel(),
    modelId: "a-model",
    system: "Be brief.",
  };
  const sent: string[] = [];
  const sessionId = "readme";
  const deliver = (messageId: string, text: string) => {
    const scope = {
      ...given,
      sessionId,
      customerId: "reader",
      messageId,
      text,
      send: (reply: string) => sent.push(reply),
    };
    return new Function(...Object.keys(scope), `return (async () => {${code}})()`)(...Object.values(scope));
  };

  await deliver("m1", "Hello");
  await deliver("m1", "Hello");
  await deliver("m2", "Any news?");
  await orchestrator.requestHandoff({ sessionId, reason: "Asked for a person" });
  await agent.claimHandoff({ sessionId });
  await deliver("m3", "Still there?");

  expect(sent).toEqual(["I see 1.", "I see 3."]);
  expect(code.trim().split("\n")).toHaveLength(6);
  expect(contentsOf(await allTurns(orchestrator, sessionId))).toEqual([
    "Hello",
    "I see 1.",
    "Any news?",
    "I see 3.",
    "Still there?",
  ]);
});
