// The chat on this machine. `npm run example` runs it against the stack of `npm start`.

import { createRequire } from "node:module";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { MemoryClient } from "manga-memory/client";
import { chatApp } from "./app.js";
import { bedrockModel, scriptedModel } from "./model.js";

const { OUTPUTS = ".manga-memory/outputs.json", PORT = "3000", BEDROCK_MODEL_ID } = process.env;

try {
  const memory = new MemoryClient({ outputs: OUTPUTS, metrics: false });
  const app = chatApp(memory, BEDROCK_MODEL_ID ? bedrockModel(BEDROCK_MODEL_ID) : scriptedModel)
    .get(
      "/manga-chat.js",
      serveStatic({ path: createRequire(import.meta.url).resolve("manga-memory/widget") }),
    )
    .get("/", serveStatic({ path: "examples/orchestrator/public/index.html" }));
  serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(PORT) }, ({ port }) => {
    console.log(
      `The chat page is at http://127.0.0.1:${port}. Ask it for a person, and answer in the console.`,
    );
  });
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exit(1);
}
