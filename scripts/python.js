// Checks python/ with ruff, mypy and pytest, in a virtual environment that it makes if that is missing or stale.
// Arguments go to pytest. With --install, it only makes the environment.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const FOLDER = resolve(import.meta.dirname, "../python");
const PYTHON = resolve(FOLDER, ".venv/bin/python");
const STAMP = resolve(FOLDER, ".venv/installed");

function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { cwd: FOLDER, stdio: "inherit" });
  if (error)
    console.error(`Cannot run ${command} (${error.code}). The Python checks need Python 3.11 or later.`);
  if (status !== 0) process.exit(status ?? 1);
}

// An environment holds its own path, so one that has been moved is stale too.
const wanted = `${FOLDER}\n${readFileSync(resolve(FOLDER, "requirements-dev.txt"), "utf8")}`;
if (!existsSync(PYTHON) || !existsSync(STAMP) || readFileSync(STAMP, "utf8") !== wanted) {
  console.error("Installing Python packages…");
  run("python3", "-m", "venv", "--clear", ".venv");
  run(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", "requirements-dev.txt");
  writeFileSync(STAMP, wanted);
}

const args = process.argv.slice(2);
if (args[0] !== "--install") {
  run(PYTHON, "-m", "ruff", "check");
  run(PYTHON, "-m", "ruff", "format", "--check");
  run(PYTHON, "-m", "mypy");
  run(PYTHON, "-m", "pytest", ...args);
}
