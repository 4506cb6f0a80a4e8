import { readFileSync } from "node:fs";
import * as esbuild from "esbuild";
import { filesIn } from "./files.js";

function isHandler(file: string): boolean {
  return readFileSync(file, "utf8").includes("export function request(");
}

export async function build(output: string): Promise<void> {
  await esbuild.build({
    entryPoints: filesIn("resolvers").filter(isHandler),
    outbase: "resolvers",
    outdir: output,
    bundle: true,
    format: "esm",
    target: "esnext",
    external: ["@aws-appsync/utils"],
  });
}
