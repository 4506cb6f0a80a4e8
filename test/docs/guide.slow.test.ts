// Follows the guide in a project of its own, with the guide's own text as the files.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { projectPath, startLocalCli, temporaryFolder } from "../support/index.js";

const guide = readFileSync(projectPath("docs/guide.md"), "utf8");
const files = [...guide.matchAll(/```js\n\/\/ (\S+)\n([^]*?)```/g)].map(([, name, code]) => ({ name, code }));
const realModel = files.pop()!;
const dialogue = [.../```text\n([^]*?)```/.exec(guide)![1].matchAll(/(.+)\n(Bot: .+)\n/g)];
const env = { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true" };

async function newProject() {
  const folder = await temporaryFolder();
  await mkdir(join(folder, "node_modules"));
  await symlink(projectPath("."), join(folder, "node_modules/manga-memory"));
  await symlink(projectPath("node_modules/openai"), join(folder, "node_modules/openai"));
  for (const { name, code } of files) await writeFile(join(folder, name), code);
  return folder;
}

/** Starts the local stack and `node chat.mjs`, and types the guide's messages. */
async function holdTheDialogue(folder: string, variables = {}) {
  const local = await startLocalCli(join(folder, ".manga-memory"), ["--no-demo"]);
  onTestFinished(async () => void (await local.stop()));
  const chat = spawn(process.execPath, ["chat.mjs"], {
    cwd: folder,
    env: { ...env, ...variables },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void chat.kill());
  const lines = createInterface({ input: chat.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;

  expect(dialogue).toHaveLength(3);
  for (const [, typed, printed] of dialogue) {
    chat.stdin.write(`${typed}\n`);
    expect(await nextLine()).toBe(printed);
  }
  return { ...local, chat, nextLine };
}

test("the bot gives the guide's replies, and an agent's words reach the terminal", async () => {
  const { orchestrator, agent, chat, nextLine } = await holdTheDialogue(await newProject());
  const { sessionId } = (await orchestrator.resume({ customerId: "me" })).session;

  await agent.claimHandoff({ sessionId });
  await agent.reply({ sessionId, responseId: "r1", content: "How can I help?" });

  expect(await nextLine()).toMatch(/^\w.*: How can I help\?$/);
  chat.stdin.end();
  expect(await once(chat, "exit")).toEqual([0, null]);
});

test("the guide's test passes", async () => {
  const options = { cwd: await newProject(), env };

  const { stdout } = await promisify(execFile)(process.execPath, ["--test", "--test-reporter=tap"], options);

  expect(stdout).toContain("ok 1 - the bot is silent");
  expect(stdout).toContain("ok 2 - a message that is delivered twice");
});

test("the bot gives the same replies through OpenAI's client", async () => {
  const folder = await newProject();
  const script = await import(pathToFileURL(join(folder, "model.mjs")).href);
  const models: string[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as { model: string };
    models.push(body.model);
    response.setHeader("content-type", "application/json").end(JSON.stringify(await script.model(body)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  await writeFile(join(folder, realModel.name), realModel.code);

  await holdTheDialogue(folder, {
    OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    OPENAI_API_KEY: "local",
    MODEL: "a-model",
  });

  expect(models).toEqual(Array(5).fill("a-model"));
});
