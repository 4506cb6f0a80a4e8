import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { LocalOutputs } from "./local-stack.js";

export const OUTPUTS = "outputs.json";
/** Holds the id of the process that wrote outputs.json. */
const WRITER = "outputs.pid";

export interface OutputsFile {
  readonly path: string;
  remove(): Promise<void>;
}

/** Scripts wait for this file as the sign that the stack is ready, so it appears whole or not at all. */
export async function writeOutputs(
  dataDir: string,
  outputs: LocalOutputs,
  copy?: string,
): Promise<OutputsFile> {
  const path = join(dataDir, OUTPUTS);
  await writeFile(join(dataDir, WRITER), `${process.pid}\n`);
  for (const target of copy ? [copy, path] : [path]) {
    const draft = `${target}.tmp`;
    await mkdir(dirname(target), { recursive: true });
    await writeFile(draft, `${JSON.stringify(outputs, null, 2)}\n`, { mode: 0o600 });
    await rename(draft, target);
  }
  const remove = async (): Promise<void> => {
    if (copy) await rm(copy, { force: true });
    await removeOutputs(dataDir);
  };
  return { path, remove };
}

/** A copy of outputs.json replaces only an earlier one. Any other file could be a deployed stack's, which must stay. */
export async function checkReplaceable(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (!found) return;
  if (!found.isFile() || !(await readFile(path, "utf8")).includes('"dynamodbEndpoint"')) {
    throw new Error(`${path} exists, and is not a local stack's outputs. Give --outputs another path.`);
  }
}

/** Removes the file that a killed stack left behind, and never that of a running one. */
export async function removeStaleOutputs(dataDir: string): Promise<void> {
  const folder = await stat(dataDir).catch(() => undefined);
  if (folder?.isDirectory() === false) throw new Error(`${dataDir} is a file. Give --data a folder.`);

  const writer = await readFile(join(dataDir, WRITER), "utf8").catch(() => undefined);
  if (writer !== undefined && !isAnotherLiveProcess(Number(writer))) await removeOutputs(dataDir);
}

async function removeOutputs(dataDir: string): Promise<void> {
  await rm(join(dataDir, OUTPUTS), { force: true });
  await rm(join(dataDir, WRITER), { force: true });
}

function isAnotherLiveProcess(pid: number): boolean {
  // A restarted container gives this process the id that the killed one had.
  if (!(pid > 0) || pid === process.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
