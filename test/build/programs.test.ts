import { readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { pathOf, setup } from "../../scripts/programs.js";
import { temporaryFolder } from "../support/hooks.js";

afterEach(() => void vi.unstubAllEnvs());

/** A PATH that has Chromium and no Redis, and whose apt-get only notes what it is asked. */
async function bareMachine() {
  const folder = await temporaryFolder();
  const script = (name: string, body: string) =>
    writeFile(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  await symlink("/usr/bin/env", join(folder, "env"));
  await script("sudo", 'shift; exec "$@"');
  await script("apt-get", 'echo "$@" >> "$0.log"');
  await script("chromium", "");
  for (const [name, value] of Object.entries({ PATH: folder, REDIS_SERVER_PATH: "", CHROMIUM_PATH: "" }))
    vi.stubEnv(name, value);
  return folder;
}

test("only a missing program is installed, and a test that still lacks it names the package", async () => {
  const folder = await bareMachine();
  setup();
  expect(await readFile(join(folder, "apt-get.log"), "utf8")).toMatch(
    /^.*update\n.*install.* redis-server\n$/,
  );
  expect(() => pathOf("redis-server")).toThrow('Install the package "redis-server"');
});

test("a setting names a program's path", async () => {
  const folder = await bareMachine();
  vi.stubEnv("REDIS_SERVER_PATH", join(folder, "chromium"));
  expect(pathOf("redis-server")).toBe(join(folder, "chromium"));
  vi.stubEnv("REDIS_SERVER_PATH", join(folder, "absent"));
  expect(() => pathOf("redis-server")).toThrow("REDIS_SERVER_PATH");
});
