// The programs that tests drive. As vitest's global set-up this runs once, before any test file.

import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

/** By Debian package. `setting` is the environment variable that can hold the program's path. */
const PROGRAMS = {
  "redis-server": { setting: "REDIS_SERVER_PATH", commands: ["redis-server", "valkey-server"] },
  chromium: { setting: "CHROMIUM_PATH", commands: ["chromium", "chromium-browser", "google-chrome"] },
};

type Program = keyof typeof PROGRAMS;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function onPath(commands: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return commands.flatMap((command) => folders.map((folder) => join(folder, command))).find(isExecutable);
}

function find(program: Program): string | undefined {
  const { setting, commands } = PROGRAMS[program];
  const path = process.env[setting];
  if (!path) return onPath(commands);
  if (!isExecutable(path)) throw new Error(`${setting} is ${path}, which is not a program.`);
  return path;
}

/** For a test. Without the program, only the tests that need it fail. */
export function pathOf(program: Program): string {
  const path = find(program);
  if (path) return path;
  throw new Error(
    `This test needs ${program}, which could not be installed. Install the package "${program}", ` +
      `or set ${PROGRAMS[program].setting} to the program's path.`,
  );
}

function aptGet(...args: string[]): boolean {
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo", "--non-interactive"];
  const command = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
  return spawnSync("env", command, { stdio: ["ignore", "ignore", "inherit"] }).status === 0;
}

export function setup(): void {
  const missing = (Object.keys(PROGRAMS) as Program[]).filter((program) => !find(program));
  if (missing.length === 0 || !onPath(["apt-get"])) return;
  console.error(`Installing ${missing.join(" and ")} with apt-get…`);
  aptGet("update");
  for (const program of missing) {
    if (!aptGet("install", "--yes", "--no-install-recommends", program)) {
      console.error(`Could not install ${program}: that takes root, or sudo without a password.`);
    }
  }
}
