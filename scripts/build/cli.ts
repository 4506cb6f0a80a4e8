import { bundle, INSTALLED, WITH_REQUIRE } from "./bundle.js";

export function build(output: string): Promise<void> {
  return bundle(output, {
    entryPoints: ["cli/main.ts"],
    splitting: true,
    external: INSTALLED,
    banner: WITH_REQUIRE,
  });
}
