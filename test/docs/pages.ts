// The manual, as its tests read it.

import { readdirSync, readFileSync } from "node:fs";
import { projectPath } from "../support/paths.js";

export const read = (path: string) => readFileSync(projectPath(path), "utf8");

export const docs = readdirSync(projectPath("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

export const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(/^```(\w+)\n([^]*?)^```$/gm)]
    .filter(([, name]) => name === language)
    .map(([, , code]) => code);

/** The files of `examples/` that stand alone, which `tsc` checks and `test/integrations` runs. */
export const examples = readdirSync(projectPath("examples"))
  .filter((name) => name.endsWith(".ts"))
  .map((name) => `examples/${name}`);

const IMPORT = /^import [^]*?;\n/gm;

/** A block as the imports at its top, and statements that can be the body of a function. */
export const partsOf = (code: string) => ({
  imports: (code.match(IMPORT) ?? []).join(""),
  body: code.replace(IMPORT, "").replace(/^export /gm, ""),
});
