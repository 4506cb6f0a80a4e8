import { bundle, WITH_REQUIRE } from "./bundle.js";

export function build(output: string): Promise<void> {
  return bundle(output, {
    entryPoints: ["lambda/handlers/*.ts"],
    entryNames: "[name]/index",
    outExtension: { ".js": ".mjs" },
    minify: true,
    // Logs name an error by its class.
    keepNames: true,
    banner: WITH_REQUIRE,
  });
}
