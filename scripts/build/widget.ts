import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import * as vite from "vite";
import { TRUSTED_TYPES_ALIAS } from "./console.js";
import { notices } from "./notices.js";

/** One file, with its styles, that a page can load as it is. */
export async function build(output: string): Promise<void> {
  process.env.NODE_ENV = "production";
  await vite.build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    plugins: [react(), notices(resolve(output, "manga-chat.licenses.txt"))],
    define: { "process.env.NODE_ENV": '"production"' },
    resolve: {
      alias: {
        ...TRUSTED_TYPES_ALIAS,
        // React alone would take over half of the widget's 100 KB.
        "react-dom/client": "preact/compat/client",
        react: "preact/compat",
      },
    },
    build: {
      outDir: resolve(output),
      emptyOutDir: true,
      lib: { entry: "web-chat/widget/index.tsx", formats: ["es"], fileName: "manga-chat" },
      // A library keeps its white space unless it is asked.
      rolldownOptions: { output: { minify: true } },
      reportCompressedSize: false,
    },
  });
}
