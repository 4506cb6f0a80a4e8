import { existsSync } from "node:fs";
import { isMemoryError, MemoryClient } from "../client/index.js";
import { DEFAULT_OUTPUTS, type ApiFlags } from "./flags.js";
import { survivePipes } from "./terminal.js";

/** With a local outputs file, the client signs each call as the orchestrator or the privacy job, as it needs. */
export function connect({ outputs, stack }: ApiFlags): MemoryClient {
  survivePipes();
  if (outputs === DEFAULT_OUTPUTS && !existsSync(outputs)) {
    throw new Error(
      `No local stack is running in this folder: ${outputs} is missing. ` +
        'Start one with "manga-memory local", or name a stack with --outputs FILE.',
    );
  }
  return new MemoryClient({ outputs, stack, metrics: false });
}

/** Whether the next call would fail in the same way, whatever it asked for. */
export function isOutOfReach(error: unknown): boolean {
  return isMemoryError(error, "Unavailable", "Unauthorized");
}
