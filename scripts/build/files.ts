import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** The files at or below a path, in a stable order. */
export function filesIn(path: string): string[] {
  if (!existsSync(path)) return [];
  if (statSync(path).isFile()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}
