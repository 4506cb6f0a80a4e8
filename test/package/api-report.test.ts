// A change to the public surface fails here until `npm run api-report` puts it in api-report/, for review.

import { readFile } from "node:fs/promises";
import ts from "typescript";
import { expect, test } from "vitest";
import { ENTRY_POINTS } from "../../scripts/build/entry-points.js";
import { projectPath, runCli } from "../support/index.js";

const HINT = 'Run "npm run api-report" if the change is meant';

/** Drops every comment but for its `@default`, which is a promise too. */
function withoutProse(declarations: string) {
  const defaultsOnly = declarations.replace(/\/\*\*[^]*?\*\//g, (comment) => {
    const value = /@default.*?(?= \*\/|\n)/.exec(comment);
    return value ? `/** ${value[0]} */` : "";
  });
  const code = ts.createPrinter().printFile(ts.createSourceFile("", defaultsOnly, ts.ScriptTarget.Latest));
  return code.replace(
    /^(export.*?\{) (.*) \}/gm,
    (_, head, names) => `${head}\n    ${names.replaceAll(", ", ",\n    ")}\n}`,
  );
}

test.for(Object.keys(ENTRY_POINTS))("the report on manga-memory/%s is current", async (name) => {
  const declarations = await readFile(projectPath(`dist/types/${name}.d.ts`), "utf8");
  await expect(withoutProse(declarations), HINT).toMatchFileSnapshot(projectPath(`api-report/${name}.txt`));
});

test("the report on the command line is current", async () => {
  const help = async (...command: string[]) => (await runCli([...command, "--help"])).stdout;
  const pages = [await help()];
  const commands = pages[0]!.split("Commands:")[1]!.match(/(?<=^ {2})(?!help)[\w-]+/gm)!;
  for (const command of commands) pages.push(await help(command));
  await expect(pages.join("\n"), HINT).toMatchFileSnapshot(projectPath("api-report/cli.txt"));
});
