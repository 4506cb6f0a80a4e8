// Runs the example that opens the page.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { outputsFileOf } from "../cli/support.js";
import { projectPath, useStack } from "../support/index.js";

const memory = useStack();

test("the example prints what its comment says", async () => {
  const [, example] = /```ts\nimport .*\n([^]*?)```/.exec(
    readFileSync(projectPath("docs/review.md"), "utf8"),
  )!;
  const code = example.replace(".manga-memory/outputs.json", await outputsFileOf(memory.outputs));
  const printed: string[] = [];
  const log = (...words: string[]) => printed.push(words.join(" "));

  await new Function("MemoryClient", "console", `return (async () => {${code}})()`)(MemoryClient, { log });

  expect(printed).toEqual([/\/\/ (.*)/.exec(example)![1]]);
});
