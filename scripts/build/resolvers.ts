import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { parse, print, visit } from "graphql";
import { filesIn } from "./files.js";

function isHandler(file: string): boolean {
  return readFileSync(file, "utf8").includes("export function request(");
}

/** AppSync keeps no description, and can fail to parse one on an enum value. */
function withoutDescriptions(schema: string): string {
  return print(visit(parse(schema), { StringValue: (_, key) => (key === "description" ? null : undefined) }));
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
  writeFileSync(join(output, "schema.graphql"), withoutDescriptions(readFileSync("schema.graphql", "utf8")));
}
