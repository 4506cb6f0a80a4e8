import { readFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { expect, test } from "vitest";
import { ENTRY_POINTS } from "../../scripts/build/entry-points.js";
import { projectPath, spawnNode, temporaryFolder } from "../support/index.js";
import { run } from "./project.js";

const node = (...args: string[]) => run(projectPath(), process.execPath, ...args);

test.for(Object.keys(ENTRY_POINTS))(
  "%s has the values that its types declare, by import and by require",
  async (name) => {
    const declarations = await readFile(projectPath(`dist/types/${name}.d.ts`), "utf8");
    const exported = /^export \{ (.*) \}/m.exec(declarations)?.[1]?.split(", ") ?? [];
    const values = exported
      .filter((each) => !each.startsWith("type "))
      .sort()
      .join();
    const print = (loaded: string) =>
      `console.log(Object.keys(${loaded}("manga-memory/${name}")).sort().join())`;

    expect(await node("--input-type=module", "--eval", print("await import"))).toBe(values);
    // As under Jest, which cannot require an ES module.
    expect(
      await node("--no-experimental-require-module", "--input-type=commonjs", "--eval", print("require")),
    ).toBe(values);
  },
);

test.for(["esm/client.js", "cjs/client.cjs"])(
  "%s can load nothing of CDK, the local stack or a peer",
  async (file) => {
    const { metafile } = await esbuild.build({
      entryPoints: [projectPath("dist", file)],
      bundle: true,
      packages: "external",
      platform: "node",
      metafile: true,
      write: false,
    });
    const imports = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
    expect([...new Set(imports.filter((path) => !isBuiltin(path)))]).toEqual(["ws"]);
    // It is built from the same source, and its whitespace and comments are dropped.
    if (file.startsWith("cjs")) return;

    // esbuild heads each module in a bundle with its path.
    const code = await Promise.all(Object.keys(metafile.inputs).map((path) => readFile(path, "utf8")));
    const folders = [...code.join("\n").matchAll(/^\/\/ ([\w-]+)\/\S+\.[cm]?[jt]s$/gm)].map(
      ([, folder]) => folder,
    );
    expect([...new Set(folders)].sort()).toEqual(["client", "model", "node_modules"]);
  },
);

test("the client survives being bundled again as CommonJS, as a Lambda's is", async () => {
  const outfile = join(await temporaryFolder(), "handler.cjs");
  const contents = `import { MemoryClient } from "manga-memory/client"; console.log(typeof MemoryClient);`;
  const options = { bundle: true, platform: "node", outfile, tsconfigRaw: "{}" } as const;
  const { warnings } = await esbuild.build({ ...options, stdin: { contents, resolveDir: projectPath() } });
  expect([warnings, await node(outfile)]).toEqual([[], "function"]);
});

test("an install in the checkout builds nothing", async () => {
  const env = { npm_config_local_prefix: projectPath(), PATH: "" };
  const prepare = spawnNode(["scripts/prepare.js"], { cwd: projectPath(), env });
  expect(await prepare.exited).toMatchObject({ code: 0, stdout: "", stderr: "" });
});
