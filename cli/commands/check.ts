import { type Command, Option } from "commander";
import type { CheckFlags } from "../actions/check.js";
import { apiCommand, wholeNumber } from "../flags.js";

export function checkCommand(): Command {
  const resolvers = new Option(
    "--resolvers",
    "instead, compare each resolver on AppSync's EvaluateCode with the local runtime (needs credentials, no stack)",
  );
  return apiCommand("check", "Test a stack with a conversation of its own, from first turn to erasure.")
    .option(
      "--timeout <seconds>",
      "for each step (default: 60, and 600 for the erasure)",
      wholeNumber(1, 3600),
    )
    .addOption(resolvers.conflicts(["outputs", "stack"]))
    .action(async (flags: CheckFlags & { resolvers?: boolean }) => {
      const action = flags.resolvers
        ? import("../actions/check-resolvers.js")
        : import("../actions/check.js");
      await (await action).run(flags);
    });
}
