import { basename, resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { bundle, INSTALLED } from "./bundle.js";
import { CLIENT, ENTRY_POINTS } from "./entry-points.js";

const FORMATS: Record<string, BuildOptions> = {
  esm: { splitting: true },
  // Jest, which `cdk init` sets up, cannot require an ES module.
  cjs: {
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    define: { "import.meta.url": "__filename" },
    // Keeps the install small, since each entry has its own copy of what they share. Names stay.
    minifyWhitespace: true,
    lineLimit: 200,
  },
};

const oneClient: Plugin = {
  name: "one-client",
  setup(build) {
    build.onResolve({ filter: /^\..*\/index\.js$/ }, ({ resolveDir, path }) =>
      resolve(resolveDir, path) === resolve("client/index.js") ? { path: CLIENT, external: true } : undefined,
    );
  },
};

export function build(output: string): Promise<void> {
  return bundle(output, {
    ...FORMATS[basename(output)],
    entryPoints: ENTRY_POINTS,
    external: INSTALLED,
    plugins: [oneClient],
  });
}
