import { Linter } from "eslint";
import { expect, test } from "vitest";
import { importTable } from "../../scripts/eslint-import-table.js";
import { projectPath } from "../support/paths.js";

test.each([
  ["resolvers/turn/put.js", 'import "../../model/keys.js"; import "../errors.js";', 0],
  ["resolvers/turn/put.js", 'import "@aws-appsync/utils";', 0],
  ["resolvers/turn/put.js", 'import "node:zlib";', 1],
  ["model/keys.js", 'import "@aws-appsync/utils";', 1],
  ["local/index.js", 'export * from "../model/keys.js";', 1],
  ["cli/commands/local.js", 'import("../../local/index.js"); import "commander";', 0],
  ["cli/commands/local.js", 'import("../../cdk/app.js");', 1],
  ["client/index.js", 'export { a } from "../lambda/a.js";', 1],
  ["test/a.js", 'import "../lambda/a.js";', 0],
])("%s with %s breaks the import table %i times", (file, code, times) => {
  const config = {
    plugins: { project: { rules: { importTable } } },
    rules: { "project/importTable": 2 },
  } as const;
  const messages = new Linter({ cwd: projectPath() }).verify(code, config, projectPath(file));

  expect(messages.map(({ messageId }) => messageId)).toEqual(Array(times).fill("banned"));
});
