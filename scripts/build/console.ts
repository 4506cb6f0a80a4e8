import { createRequire } from "node:module";
import { basename, resolve } from "node:path";
import react from "@vitejs/plugin-react";
import * as vite from "vite";
import { notices } from "./notices.js";

/** The Markdown parser's. Its browser build sets `innerHTML`, which Trusted Types forbid, so Node's is used. */
const ENTITY_DECODER = "decode-named-character-reference";
export const TRUSTED_TYPES_ALIAS = {
  [ENTITY_DECODER]: createRequire(import.meta.url).resolve(ENTITY_DECODER),
};

/** Each bundle has an entry of its own, so the hosted one cannot take in what only runs locally. */
export async function build(output: string): Promise<void> {
  // Vite would otherwise follow the shell's, and could bundle React's development build.
  process.env.NODE_ENV = "production";
  const isLocal = basename(output) === "console-local";
  const root = resolve("web-console", isLocal ? "local" : "hosted");
  const pages = isLocal ? ["index.html", "shop/index.html"] : ["index.html"];
  await vite.build({
    configFile: false,
    root,
    publicDir: "../public",
    logLevel: "warn",
    plugins: [react(), notices(resolve(output, "licenses.txt"))],
    resolve: { alias: TRUSTED_TYPES_ALIAS },
    build: {
      outDir: resolve(output),
      emptyOutDir: true,
      rolldownOptions: { input: pages.map((page) => resolve(root, page)) },
      // The Content-Security-Policy forbids data: URLs.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 900,
      reportCompressedSize: false,
    },
  });
}
