import { cp, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectPath, temporaryFolder } from "../support/index.js";
import { needs } from "../support/needs.js";
import { soak } from "./run.js";
import { SHORT_RUN } from "./settings.js";

const TIMEOUT_MS = 600_000;

type Change = readonly [from: string, to: string];

/** In the query for the keys that an erasure deletes. */
const OVERLOOK_TURNS: Change = ['"pk, sk, #ttl"', '$&,FilterExpression:"attribute_not_exists(response_id)"'];

/** A copy of the built package, with one text replaced in each of some files. */
async function sabotaged(changes: Record<string, Change>) {
  const root = await temporaryFolder();
  for (const path of ["dist", "package.json", "schema.graphql"])
    await cp(projectPath(path), join(root, path), { recursive: true });
  await symlink(projectPath("node_modules"), join(root, "node_modules"));
  for (const [path, [from, to]] of Object.entries(changes)) {
    const text = await readFile(join(root, path), "utf8");
    expect(text.includes(from), `${path} has the guard`).toBe(true);
    await writeFile(join(root, path), text.replaceAll(from, to));
  }
  return root;
}

test("a soak finds the damage from two broken guards", { timeout: TIMEOUT_MS }, async () => {
  needs("redis-server");
  const root = await sabotaged({
    // A retry no longer gets the first attempt's turn id.
    "dist/assembly/template.json": ["if_not_exists(turn_id, :id)", ":id"],
    "dist/lambda/privacy/index.mjs": OVERLOOK_TURNS,
    "dist/lambda/sweeper/index.mjs": OVERLOOK_TURNS,
  });
  const { findings } = await soak(
    { ...SHORT_RUN, root, sessions: 20, patienceSeconds: 60 },
    await temporaryFolder(),
  );
  const kinds = findings.map(({ kind }) => kind);
  expect(kinds).toContain("doubled");
  expect(kinds).toContain("left after erasure");
});
