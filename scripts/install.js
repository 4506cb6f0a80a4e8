// Installs the packages if they are missing or stale. Plain JavaScript, as it runs before any exist.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const STAMP = "node_modules/.cache/installed";
const lockfile = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== lockfile) {
  console.error("Installing packages…");
  const npm = spawnSync("npm install --no-save --include=dev --ignore-scripts", {
    shell: true,
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (npm.status !== 0) process.exit(npm.status ?? 1);
  mkdirSync("node_modules/.cache", { recursive: true });
  writeFileSync(STAMP, lockfile);
}
