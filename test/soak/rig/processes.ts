import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { LocalOutputs } from "../../../cli/local-stack.js";
import { type CliProcess, spawnNode } from "../../support/cli.js";
import { projectPath } from "../../support/paths.js";

type OnCrash = (error: Error) => void;

const PROBE = ["--import", new URL("probe.js", import.meta.url).href];

/** A process that can be killed and started again. `read` finds where it listens this time. */
async function restartable<Address>(
  args: string[],
  onCrash: OnCrash,
  ready: string,
  read: (stdout: string) => Promise<Address> | Address,
) {
  let running: CliProcess;
  const self = {
    address: undefined as Address,
    async start() {
      running = spawnNode([...PROBE, ...args], { cwd: projectPath() });
      void running.exited.then(({ signal, stderr }) => {
        if (signal !== "SIGKILL") onCrash(new Error(`A process ended by itself: ${stderr}`));
      });
      await running.printed(ready);
      self.address = await read(running.output.stdout);
    },
    kill: () => running.stop("SIGKILL"),
    async memory(): Promise<NodeJS.MemoryUsage> {
      running.output.stdout = "";
      running.child.kill("SIGUSR2");
      await running.printed("}\n");
      return JSON.parse(running.output.stdout.replace("memory", ""));
    },
  };
  await self.start();
  return self;
}

export const startEngineProcess = (dataDir: string, onCrash: OnCrash) =>
  restartable(
    ["--import", "tsx", projectPath("test/soak/rig/engine-process.ts"), dataDir],
    onCrash,
    " is ready",
    (stdout) => stdout.split(" ")[0],
  );

/** `manga-memory local`, from the package at `root`. */
export const startStackProcess = (root: string, dataDir: string, flags: string[], onCrash: OnCrash) =>
  restartable(
    [join(root, "dist/cli/main.js"), "local", "--no-demo", "--port", "0", "--data", dataDir, ...flags],
    onCrash,
    "Ctrl-C",
    async (): Promise<LocalOutputs> => JSON.parse(await readFile(join(dataDir, "outputs.json"), "utf8")),
  );
