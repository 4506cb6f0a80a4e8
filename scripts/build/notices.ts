import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";

interface Manifest {
  name: string;
  version: string;
  license?: string;
}

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json")) as Manifest;
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`## ${name} ${version} (${license ?? "see below"})`, ...files.map(read)].join("\n\n");
}

/** Lists the packages inside a bundle, with the licences that must travel with them. */
export function writeNotices(output: string, { outputs }: Metafile): void {
  const files = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map(noticeOf);
  writeFileSync(join(output, "THIRD-PARTY.md"), `${["# Bundled packages", ...notices].join("\n\n")}\n`);
}
