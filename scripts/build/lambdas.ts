import * as esbuild from "esbuild";

export async function build(output: string): Promise<void> {
  await esbuild.build({
    entryPoints: ["lambda/handlers/*.ts"],
    entryNames: "[name]/index",
    outdir: output,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    minify: true,
    // Logs name an error by its class.
    keepNames: true,
    platform: "node",
    target: "node20",
    format: "esm",
    // The SDK's ES modules shake down to the commands in use.
    mainFields: ["module", "main"],
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  });
}
