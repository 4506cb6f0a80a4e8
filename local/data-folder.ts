import { createHmac, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ClassicLevel } from "classic-level";
import { LocalStackError, codeOf, messageOf } from "./errors.js";

const FORMAT_VERSION = 1;
/** A process that has just been killed may need a moment to let go of its lock. */
const LOCK_PATIENCE_MS = 1500;

export interface Ports {
  readonly dynamodb?: number;
  readonly sqs?: number;
  readonly s3?: number;
}

interface State {
  readonly version: number;
  readonly seed: string;
  readonly ports: Ports;
}

export interface DataFolder {
  /** The ports of the previous run. */
  readonly ports: Ports;
  rememberPorts(ports: Ports): void;
  /** The path of a private subfolder, created if missing. */
  subfolder(name: string): string;
  /** 32 secret bytes, the same for this folder and purpose on every run. */
  deriveKey(purpose: string): Buffer;
  close(): Promise<void>;
}

/** Writes a file that only its owner can read, and that a crash never leaves half written. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  writeFileSync(`${path}.tmp`, content, { mode: 0o600 });
  renameSync(`${path}.tmp`, path);
}

export function writePrivateJson(path: string, value: unknown): void {
  writePrivateFile(path, JSON.stringify(value));
}

export async function openDataFolder(directory: string): Promise<DataFolder> {
  let release: (() => Promise<void>) | undefined;
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const stateFile = join(directory, "stack.json");
    const subfolder = (name: string): string => {
      mkdirSync(join(directory, name), { recursive: true, mode: 0o700 });
      return join(directory, name);
    };
    release = await lock(realpathSync(subfolder("lock")), directory);
    const state = readState(stateFile);
    writePrivateJson(stateFile, state);
    return {
      ports: state.ports,
      rememberPorts: (ports) => {
        writePrivateJson(stateFile, { ...state, ports });
      },
      subfolder,
      deriveKey: (purpose) => createHmac("sha256", state.seed).update(purpose).digest(),
      close: release,
    };
  } catch (error) {
    await release?.();
    if (error instanceof LocalStackError) throw error;
    throw new LocalStackError(
      `Cannot write to the data folder ${directory} (${messageOf(error)}). Choose another with --data.`,
      { cause: error },
    );
  }
}

function readState(file: string): State {
  if (!existsSync(file)) return { version: FORMAT_VERSION, seed: randomBytes(32).toString("hex"), ports: {} };
  const { version, seed, ports = {} } = parseState(readFileSync(file, "utf8"));
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new LocalStackError(
      `${file} has format version ${version}, and this release reads up to ${FORMAT_VERSION}. ` +
        "Upgrade, or choose another data folder with --data.",
    );
  }
  if (version !== FORMAT_VERSION || typeof seed !== "string") {
    throw new LocalStackError(
      `${file} is damaged or belongs to another program. Restore it, or choose another data folder with --data.`,
    );
  }
  return { version, seed, ports };
}

function parseState(text: string): Partial<State> {
  try {
    return (JSON.parse(text) as Partial<State> | null) ?? {};
  } catch {
    return {};
  }
}

/**
 * POSIX drops a process's lock when that process tries to take it again, so a second attempt must
 * be refused before it reaches the file.
 */
const lockedByThisProcess = new Set<string>();

/** An empty LevelDB serves as the lock: the kernel releases it however the process ends. */
async function lock(path: string, directory: string): Promise<() => Promise<void>> {
  const inUse = new LocalStackError(
    `The data folder ${directory} is in use by another local stack. Stop that one, or choose another folder with --data.`,
  );
  if (lockedByThisProcess.has(path)) throw inUse;
  lockedByThisProcess.add(path);
  const level = new ClassicLevel(path);
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  for (;;) {
    try {
      await level.open();
      return async () => {
        await level.close();
        lockedByThisProcess.delete(path);
      };
    } catch (error) {
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      const locked = codeOf(cause) === "LEVEL_LOCKED";
      if (!locked || Date.now() > deadline) {
        lockedByThisProcess.delete(path);
        throw locked ? inUse : cause;
      }
      await sleep(100);
    }
  }
}
