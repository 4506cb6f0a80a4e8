import { expect, onTestFinished, test } from "vitest";
import { MAX_FILE_BYTES } from "../../model/attachments.js";
import { parseLines, read } from "../cli/support.js";
import {
  newSession,
  projectPath,
  runCli,
  spawnNode,
  startLocalCli,
  temporaryFolder,
} from "../support/index.js";
import { png } from "./samples.js";
import { clientOf, photo, send, sha256 } from "./support.js";

test("a 2 MB photo and the largest file come back byte for byte in another process, after a SIGKILL", async () => {
  const folder = await temporaryFolder();
  const start = async () => {
    const local = await startLocalCli(folder);
    onTestFinished(async () => void (await local.stop()));
    return local;
  };
  const given = [png(2_000_000), photo(MAX_FILE_BYTES)];
  const first = await start();
  const sessionId = await newSession(first.orchestrator);
  await (await clientOf(first).open({ sessionId })).begin({ messageId: "m1", attachments: given });
  await first.stop("SIGKILL");

  const second = await start();
  const files = given.map(({ bytes }) => ({ id: sha256(bytes), size: bytes.length }));
  expect(await second.orchestrator.storeAttachments({ sessionId, responseId: "m1", files })).toEqual([]);
  expect(await send(clientOf(second), sessionId, "m1", given)).toMatchObject({
    duplicate: true,
    turnCount: 1,
  });

  const script = `
    import { createHash } from "node:crypto";
    import { MemoryClient, toConverse } from "manga-memory/client";
    const [outputs, sessionId] = process.argv.slice(1);
    const chat = await new MemoryClient({ outputs, deadlineMs: 60000, metrics: false }).open({ sessionId });
    const { image } = toConverse((await chat.load()).context).messages[0].content.find((block) => block.image);
    console.log(createHash("sha256").update(image.source.bytes).digest("hex"));`;
  const args = ["--input-type=module", "--eval", script, second.outputsPath, sessionId];
  expect(await spawnNode(args, { cwd: projectPath() }).exited).toMatchObject({ stdout: `${files[0].id}\n` });

  const { stdout } = await runCli(["export", "--session", sessionId, "--outputs", second.outputsPath]);
  const parts = parseLines(stdout).flatMap(({ file }) => file ?? []);
  for (const { id } of files) {
    const own = parts.filter((part) => part.id === id).map(({ base64 }) => Buffer.from(base64, "base64"));
    expect(sha256(Buffer.concat(own))).toBe(id);
  }
  expect(await read(stdout)).toMatchObject({ problems: [], ids: [sessionId] });
});
