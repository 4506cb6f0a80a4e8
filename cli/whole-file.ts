import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, openSync, rmSync } from "node:fs";
import { realpath, rename, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Writes beside `path` and then renames, so the file appears whole or not at all. Only its owner can read it. */
export async function writeWhole(path: string, text: AsyncIterable<string>): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (existing?.isFile() === false) throw new Error(`${path} is a folder or a device. Name a file.`);

  const draft = `${target}.${randomUUID().slice(0, 8)}.partial`;
  const removeDraft = (): void => rmSync(draft, { force: true });
  const interrupt = (signal: NodeJS.Signals): void => {
    removeDraft();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    await pipeline(text, createWriteStream(draft, { fd: openSync(draft, "wx", 0o600), flush: true }));
    await rename(draft, target);
  } catch (error) {
    if (existsSync(draft)) removeDraft();
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall ? new Error(`Cannot write ${path} (${String(code)}).`) : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
