import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { writeNotices } from "./notices.js";

type Manifest = Record<"dependencies" | "peerDependencies", Record<string, string>>;

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as Manifest;

/** What a user's install provides. Every other package is bundled, at the lockfile's version. */
export const INSTALLED = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** For a bundle of ES modules that holds CommonJS packages. */
export const WITH_REQUIRE = {
  js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
};

/** Bundles for Node. */
export async function bundle(output: string, options: esbuild.BuildOptions): Promise<void> {
  const { metafile } = await esbuild.build({
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    // The SDK's ES modules shake down to the commands in use.
    mainFields: ["module", "main"],
    ...options,
    outdir: output,
    metafile: true,
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  writeNotices(join(output, "THIRD-PARTY.md"), bundled);
}
