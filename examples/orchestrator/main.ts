// A chatbot's back end. Run `npm start`, and then `npm run example` in another terminal.

import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { MemoryClient } from "manga-memory/client";
import { bedrockModel, scriptedModel } from "./model.js";
import { orchestrator } from "./server.js";

const { OUTPUTS = ".manga-memory/outputs.json", PORT = "3000", BEDROCK_MODEL_ID } = process.env;

try {
  const model = BEDROCK_MODEL_ID ? bedrockModel(BEDROCK_MODEL_ID) : scriptedModel;
  const server = orchestrator(new MemoryClient({ outputs: OUTPUTS }), model);
  await once(server.listen(Number(PORT), "127.0.0.1"), "listening");
  const { address, port } = server.address() as AddressInfo;
  console.log(`The orchestrator is at http://${address}:${port}. docs/integrations.md lists its routes.`);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
