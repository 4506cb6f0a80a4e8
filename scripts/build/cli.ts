import { bundle, INSTALLED, WITH_REQUIRE } from "./bundle.js";

export function build(output: string): Promise<void> {
  return bundle(output, {
    entryPoints: { main: "cli/main.ts", "stack-worker": "testing/stack-worker.ts" },
    splitting: true,
    // Keeps the package small. Names stay, so a stack trace can still be read.
    minify: true,
    keepNames: true,
    lineLimit: 200,
    // Otherwise graphql-js looks for a second copy of itself at every type check, and a bundle has none.
    define: { "process.env.NODE_ENV": '"production"' },
    external: INSTALLED,
    banner: WITH_REQUIRE,
  });
}
