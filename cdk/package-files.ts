import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const packageRoot = dirname(createRequire(import.meta.url).resolve("manga-memory/package.json"));

/** A file that ships with the package, such as a prebuilt bundle. */
export function packageFile(...segments: string[]): string {
  return join(packageRoot, ...segments);
}
