// Runs the example that opens each page, from the page's own text.

import { exec } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { transformSync } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { isMemoryError, MemoryClient, recallTool } from "../../client/index.js";
import { says, startBedrock } from "../support/bedrock.js";
import { allTurns, contentsOf, projectPath, startLocalCli, uniqueId } from "../support/index.js";
import { blocksOf, examples, partsOf, read } from "./pages.js";

let folder: string;
let local: Awaited<ReturnType<typeof startLocalCli>>;
let memory: MemoryClient;
/** Its model counts the messages that it is sent. */
let bedrock: BedrockRuntimeClient;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "manga-memory-"));
  local = await startLocalCli(join(folder, ".manga-memory"), ["--settle-seconds", "1"]);
  memory = new MemoryClient({ outputs: local.outputsPath, metrics: false });
  const model = await startBedrock(({ messages }) => says(`I see ${messages.length}.`));
  const credentials = { accessKeyId: "local", secretAccessKey: "local" };
  bedrock = new BedrockRuntimeClient({ endpoint: model.endpoint, region: "us-east-1", credentials });
  return async () => {
    await Promise.all([local.stop(), model.stop()]);
    await rm(folder, { recursive: true, force: true });
  };
});

/** Runs a page's first TypeScript block among the variables of `scope`, and gives the expression `result`. */
function run(page: string, scope: object, result = "undefined") {
  const { body } = partsOf(blocksOf(page, "ts")[0].replace(".manga-memory/outputs.json", local.outputsPath));
  const source = `async function example() { ${body}; return ${result}; }`;
  const given = { memory, bedrock, ConverseCommand, modelId: "a-model", system: "Be brief.", ...scope };
  const { code } = transformSync(source, { loader: "ts" });
  return new Function(...Object.keys(given), `${code} return example();`)(...Object.values(given));
}

/** Runs a page's first shell block beside the stack's data folder, and gives what it printed. */
async function shell(page: string) {
  const script = blocksOf(page, "sh")[0]
    .replace("http://127.0.0.1:4000/graphql", local.outputs.graphqlUrl)
    .replace(/^manga-memory/gm, `"${process.execPath}" "${projectPath("dist/cli/main.js")}"`);
  return (await promisify(exec)(`set -e\n${script}`, { cwd: folder })).stdout;
}

test.for(["README.md", "docs/client.md"])(
  "%s answers each message once, and none during a claim",
  async (page) => {
    const sent: string[] = [];
    const sessionId = uniqueId();
    const given = {
      MemoryClient,
      sessionId,
      customerId: "reader",
      send: (reply: string) => sent.push(reply),
    };
    const deliver = (messageId: string, text: string) => run(page, { ...given, messageId, text });

    await deliver("m1", "Hello");
    await deliver("m1", "Hello");
    await deliver("m2", "Any news?");
    await local.orchestrator.requestHandoff({ sessionId, reason: "Asked for a person" });
    await local.agent.claimHandoff({ sessionId });
    await deliver("m3", "Still there?");

    expect(sent).toEqual(["I see 1.", "I see 3."]);
    expect(contentsOf(await allTurns(local.orchestrator, sessionId))).toEqual([
      "Hello",
      "I see 1.",
      "Any news?",
      "I see 3.",
      "Still there?",
    ]);
  },
);

test("the webhook posts one reply to a message that comes twice, and goes on after an erasure", async () => {
  const posts: string[] = [];
  const given = { isMemoryError, post: (userId: string, text: string) => posts.push(`${userId}: ${text}`) };
  const onMessage = await run("docs/channels.md", given, "onMessage");

  await Promise.all([onMessage("u1", "m1", "Hello"), onMessage("u1", "m1", "Hello")]);
  const erasure = await memory.eraseCustomer({ customerId: "u1" });
  await expect
    .poll(() => memory.erasure({ erasureId: erasure.erasureId }))
    .toMatchObject({ status: "COMPLETE" });
  await onMessage("u1", "m2", "Hello again");
  await onMessage("u1", "m3", "Any news?");

  expect(posts).toEqual(["u1: I see 1.", "u1: I see 1.", "u1: I see 3."]);
});

test("the handoff tool queues the conversation", async () => {
  const handOff = await run("docs/handoffs.md", {}, "handOff");
  const chat = await memory.open();
  await local.agent.setPresence({ available: true });

  await expect.poll(() => handOff(chat, "A refund")).toBe("A person will join shortly.");
  expect((await memory.session({ sessionId: chat.sessionId })).handoff).toMatchObject({ priority: 5 });
});

test("a photo is stored with its message", async () => {
  const chat = await memory.open();
  const bytes = await readFile(projectPath("docs/web-chat.png"));

  expect(await run("docs/attachments.md", { chat, bytes, messageId: "m1", text: "Torn" }, "reply")).toBe(
    "I see 1.",
  );
  expect((await chat.load()).context.turns[0].attachments).toMatchObject([
    { name: "cover.png", notKept: null },
  ]);
});

test("the recall tool quotes the order", async () => {
  const chat = await memory.open();
  await chat.answer({ messageId: "m1", text: "Where is order A-7731?" }, () => "On its way.");

  expect(await run("docs/long-conversations.md", { chat, recallTool }, "quotations")).toContain(
    "Where is order",
  );
});

test.for(["docs/models.md", "docs/frameworks.md"])(
  "each block of %s is a tested example, as it stands",
  (page) => {
    expect(examples.map(read)).toEqual(expect.arrayContaining(blocksOf(page, "ts")));
  },
);

// In one test, because the last of them erases the customer that the others read.
test("the shell examples resume, print, export and erase the demo's conversation", async () => {
  const saved = (name: string) => readFile(join(folder, name), "utf8");

  expect(JSON.parse(await shell("docs/api.md"))).toEqual(JSON.parse(blocksOf("docs/api.md", "json")[0]));
  expect(await shell("docs/cli.md")).toContain("we have four copies");
  expect(await saved("chats.jsonl")).toContain("we have four copies");
  await shell("docs/privacy.md");
  expect(await saved("their-copy.jsonl")).toContain("we have four copies");
  expect(await memory.erasures({ customerId: "demo-customer" })).toMatchObject([{ status: "COMPLETE" }]);
});
