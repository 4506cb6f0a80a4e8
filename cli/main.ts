#!/usr/bin/env node
import { Command } from "commander";
import { localCommand } from "./commands/local.js";
import { planCommand } from "./commands/plan.js";
import { packageVersion } from "./package.js";

const program = new Command("manga-memory")
  .description("Conversation memory for chatbots on AWS.")
  .version(packageVersion)
  .addHelpText("after", "\nSet MANGA_MEMORY_DEBUG=1 to see the stack trace of an error.")
  .addCommand(localCommand())
  .addCommand(planCommand());

try {
  await program.parseAsync();
} catch (error) {
  if (process.env.MANGA_MEMORY_DEBUG) throw error;
  program.error(`error: ${error instanceof Error ? error.message : String(error)}`);
}
