import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LocalOutputs } from "../../cli/local-stack.js";
import { spawnNode, startLocalCli } from "../support/cli.js";
import { projectPath } from "../support/paths.js";

type Work<Given, Result> = (given: Given) => Promise<Result>;

export async function withFolder<Result>(work: Work<string, Result>) {
  const folder = await mkdtemp(join(tmpdir(), "manga-memory-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** The built `manga-memory local`, in a process of its own, with its embedded engine. */
export function withStack<Result>(work: Work<LocalOutputs, Result>, flags: string[] = []) {
  return withFolder(async (folder) => {
    const stack = await startLocalCli(folder, ["--no-demo", ...flags]);
    return work(stack.outputs).finally(() => stack.stop());
  });
}

/** The same, with the engine in a third process, so that the stack reaches it over HTTP as a peer does. */
export async function withSeparateEngine<Result>(work: Work<LocalOutputs, Result>) {
  const serve = `import { startEngine } from "./test/support/dynamodb/engine.ts";
    console.log((await startEngine()).endpoint);`;
  const engine = spawnNode(["--import=tsx", "--input-type=module", "--eval", serve], { cwd: projectPath() });
  await engine.printed("\n");
  return withStack(work, ["--dynamodb-endpoint", engine.output.stdout.trim()]).finally(() => engine.stop());
}
