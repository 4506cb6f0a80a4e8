#!/usr/bin/env node
import { inspect } from "node:util";
import { Command } from "commander";
import { checkCommand } from "./commands/check.js";
import { contextCommand } from "./commands/context.js";
import { eraseCommand } from "./commands/erase.js";
import { exportCommand } from "./commands/export.js";
import { importCommand } from "./commands/import.js";
import { localCommand } from "./commands/local.js";
import { planCommand } from "./commands/plan.js";
import { tailCommand } from "./commands/tail.js";
import { explain } from "./explain.js";
import { packageVersion } from "./package.js";
import { printable, warn } from "./terminal.js";

// The bundled AWS SDK never changes, so its warning that later releases need a newer Node does not
// concern the user.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

const program = new Command("manga-memory")
  .description("Conversation memory for chatbots on AWS.")
  .version(packageVersion)
  .addHelpText("after", "\nSet MANGA_MEMORY_DEBUG=1 to see the stack trace of an error.")
  // Commander's errors quote the arguments.
  .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) });

// Each command's module defines only its flags, and loads its action when it runs, so that the CLI
// starts fast.
const commands = [
  localCommand,
  importCommand,
  exportCommand,
  contextCommand,
  tailCommand,
  eraseCommand,
  checkCommand,
  planCommand,
];
for (const command of commands) program.addCommand(command().copyInheritedSettings(program));

try {
  await program.parseAsync();
} catch (error) {
  if (process.env.MANGA_MEMORY_DEBUG) inspect(error).split("\n").forEach(warn);
  warn(`error: ${explain(error)}`);
  process.exit(1);
}
