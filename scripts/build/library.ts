import * as esbuild from "esbuild";

export async function build(output: string): Promise<void> {
  await esbuild.build({
    entryPoints: ["cli/main.ts"],
    outdir: output,
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    target: "node20",
    format: "esm",
  });
}
