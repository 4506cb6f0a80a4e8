import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { filesIn } from "./files.js";

export interface BuildStep {
  /** The folder that the step fills. */
  readonly output: string;
  readonly inputs: string[];
  readonly load: () => Promise<{ build(output: string): Promise<void> | void }>;
}

const STAMPS = "node_modules/.cache/build";
const SHARED_INPUTS = ["scripts/build", "package-lock.json"];

function fingerprint(paths: string[]): string {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

export async function runSteps(steps: BuildStep[]): Promise<void> {
  mkdirSync(STAMPS, { recursive: true });
  for (const { output, inputs, load } of steps) {
    const stamp = join(STAMPS, basename(output));
    const current = fingerprint([...SHARED_INPUTS, ...inputs]);
    if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, "utf8") === current) continue;

    console.error(`Building ${output}…`);
    // The stamp goes first, so that an interrupted step runs again.
    for (const path of [stamp, output]) rmSync(path, { recursive: true, force: true });
    await (await load()).build(output);
    writeFileSync(stamp, current);
  }
}
