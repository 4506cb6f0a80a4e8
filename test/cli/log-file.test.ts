import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logToFile } from "../../cli/log-file.js";
import { temporaryFolder } from "../support/index.js";

test("the log keeps its newest lines in two bounded files", async () => {
  const folder = await temporaryFolder();
  const log = logToFile(join(folder, "stack.log"), 200);
  for (let line = 1; line <= 100; line++) log("Api", `line ${line}`);

  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(files.map(({ length }) => length <= 200)).toEqual([true, true]);
  expect(files[0]).toMatch(/Api line 100\n$/);
});
