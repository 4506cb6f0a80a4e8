import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { generateTypes } from "../../scripts/generate-types.js";
import { projectPath } from "../support/paths.js";

test("model/api.ts is what `npm run generate` would write", async () => {
  expect(await readFile(projectPath("model/api.ts"), "utf8")).toBe(await generateTypes());
});
