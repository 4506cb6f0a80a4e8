import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { projectPath } from "../support/index.js";

const read = (...path: string[]) => readFileSync(projectPath(...path), "utf8");

test("the snippets in docs/integrations.md are the tested examples", () => {
  const snippets = read("docs/integrations.md").match(/(?<=^```ts\n)[^]*?(?=^```$)/gm)!;
  const files = readdirSync(projectPath("examples")).filter((name) => name.endsWith(".ts"));
  const examples = files.map((name) => read("examples", name).replace(/^\/\* eslint.*\n/, ""));
  expect(snippets.sort()).toEqual(examples.sort());
});
