import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);
// Resolved by the package's own name, which works from the source and from the bundle alike.
const manifest = require.resolve("manga-memory/package.json");

export const packageRoot = dirname(manifest);
export const packageVersion = (require(manifest) as { version: string }).version;
