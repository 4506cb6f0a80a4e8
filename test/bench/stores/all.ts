import { execFileSync } from "node:child_process";
import type { LocalOutputs } from "../../../cli/local-stack.js";
import { projectPath } from "../../support/paths.js";
import { floor } from "./floor.js";
import { ours } from "./ours.js";
import type { Store } from "./store.js";

/** Every store, with a table of its own at the stack's DynamoDB endpoint. Installs the peers if need be. */
export async function allStores(outputs: LocalOutputs): Promise<Store[]> {
  const cwd = projectPath("test/bench/peers");
  execFileSync(process.execPath, [projectPath("scripts/install.js")], { cwd, stdio: "inherit" });
  const { langChain } = await import("../peers/langchain.js");
  const { agentSquad } = await import("../peers/agent-squad.js");
  const { mastra } = await import("../peers/mastra.js");
  const others = [langChain, agentSquad, mastra, floor].map((create) => create(outputs.dynamodbEndpoint));
  return [ours(outputs), ...(await Promise.all(others))];
}
