import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { projectPath } from "../support/index.js";

const read = (...path: string[]) => readFileSync(projectPath(...path), "utf8");
const page = read("docs/models.md") + read("docs/frameworks.md");
const manual = readdirSync(projectPath("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => read("docs", name))
  .join();
const examples = readdirSync(projectPath("examples")).filter((name) => name.endsWith(".ts"));

test("the manual links to each tested example", () => {
  expect(examples.filter((name) => !manual.includes(`(../examples/${name})`))).toEqual([]);
});

test("each snippet that it shows is a tested example, as it is", () => {
  const snippets = page.match(/(?<=^```ts\n)[^]*?(?=^```$)/gm)!;
  const sources = examples.map((name) => read("examples", name));

  expect(snippets.filter((snippet) => !sources.includes(snippet))).toEqual([]);
});
