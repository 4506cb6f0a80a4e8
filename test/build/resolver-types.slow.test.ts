// AppSync type-checks a bundle when it is deployed, with only what it can infer from the JavaScript.

import ts from "typescript";
import { expect, test } from "vitest";
import { filesIn } from "../../scripts/build/files.js";
import { projectPath } from "../support/paths.js";

const OPTIONS: ts.CompilerOptions = {
  allowJs: true,
  checkJs: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  types: [],
};

test("every bundle passes the type check, and a list that changes shape does not", () => {
  const bundles = filesIn(projectPath("dist/resolvers")).filter((file) => file.endsWith(".js"));
  const faulty = projectPath("faulty.js");
  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (file) =>
    file === faulty ? "export const list = [{ a: 1 }]; list.push({ b: 2 });" : ts.sys.readFile(file);

  const problems = ts
    .getPreEmitDiagnostics(ts.createProgram([...bundles, faulty], OPTIONS, host))
    .map(({ file, messageText }) => [file?.fileName, ts.flattenDiagnosticMessageText(messageText, " ")]);

  expect(bundles.length).toBeGreaterThan(40);
  expect(problems).toEqual([[faulty, expect.stringContaining("'a' is missing")]]);
});
