import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { LocalOutputs } from "../../cli/local-stack.js";
import { callersFor } from "./caller.js";
import { projectPath } from "./paths.js";

export type CliProcess = ReturnType<typeof spawnCli>;

type Surroundings = Pick<SpawnOptions, "cwd" | "env">;

/** The built `manga-memory` command, as a child of this process. */
export const spawnCli = (args: string[], options?: Surroundings) =>
  spawnNode([projectPath("dist/cli/main.js"), ...args], options);

export function spawnNode(args: string[], { cwd, env }: Surroundings = {}) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, AWS_EC2_METADATA_DISABLED: "true", ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
  const exited = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));

  return {
    child,
    output,
    exited,
    /** Waits for `text` on stdout, and fails if the command ends first. */
    async printed(text: string) {
      while (!output.stdout.includes(text)) {
        const end = await Promise.race([exited, once(child.stdout, "data").then(() => undefined)]);
        if (end && !end.stdout.includes(text)) throw new Error(`Ended before "${text}": ${end.stderr}`);
      }
    },
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** Runs a command to its end, and gives `{ code, stdout, stderr }`. */
export function runCli(args: string[], options: Parameters<typeof spawnCli>[1] & { input?: string } = {}) {
  const { child, exited } = spawnCli(args, options);
  child.stdin.end(options.input);
  return exited;
}

/** `manga-memory local` on a free port, once it is ready. The test must stop it. */
export async function startLocalCli(dataDir: string, flags = ["--no-demo"]) {
  const cli = spawnCli(["local", "--port", "0", "--data", dataDir, ...flags]);
  await cli.printed("Ctrl-C");
  const outputsPath = join(dataDir, "outputs.json");
  const outputs: LocalOutputs = JSON.parse(await readFile(outputsPath, "utf8"));
  return { ...cli, outputs, outputsPath, ...callersFor(outputs) };
}
