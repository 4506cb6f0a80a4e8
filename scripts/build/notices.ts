import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

interface Manifest {
  name: string;
  version: string;
  license?: string;
}

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder: string): { heading: string; text: string } {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json")) as Manifest;
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return { heading: `## ${name} ${version} (${license ?? "see below"})`, text: files.map(read).join("\n\n") };
}

/** Lists the packages that `files` come from, with the licences that must travel with them. */
export function writeNotices(path: string, files: readonly string[]): void {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  // Packages with the very same text share one copy of it, which spares the install over a megabyte.
  const headings = new Map<string, string[]>();
  for (const { heading, text } of [...folders].sort().map(noticeOf))
    headings.set(text, [...(headings.get(text) ?? []), heading]);
  const sections = [...headings].map(([text, each]) => `${each.join("\n")}\n\n${text || "No licence file."}`);
  writeFileSync(path, `${["# Bundled packages", ...sections].join("\n\n")}\n`);
}

/** `writeNotices` for a bundle that Vite makes. */
export function notices(path: string): Plugin {
  return {
    name: "notices",
    writeBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      // A module that the bundler made up has no file, and its id starts with a null.
      writeNotices(
        path,
        modules.filter((id) => !id.startsWith("\0")),
      );
    },
  };
}
