import type { Command } from "commander";
import type { CheckFlags } from "../actions/check.js";
import { apiCommand, wholeNumber } from "../flags.js";

export function checkCommand(): Command {
  return apiCommand("check", "Test a stack with a conversation, a subscription, a summary and an erasure.")
    .option(
      "--timeout <seconds>",
      "for each step (default: 60, and 600 for the erasure)",
      wholeNumber(1, 3600),
    )
    .action(async (flags: CheckFlags) => (await import("../actions/check.js")).run(flags));
}
