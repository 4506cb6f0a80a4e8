import { type Command, Option } from "commander";
import type { EraseFlags } from "../actions/erase.js";
import { apiCommand, onlyOne } from "../flags.js";

export function eraseCommand(): Command {
  return apiCommand("erase", "Erase a customer or a session for good. Asks first.")
    .addOption(
      new Option("--customer <id>", "all of this customer's sessions")
        .argParser(onlyOne)
        .conflicts("session"),
    )
    .option("--session <id>", "this session", onlyOne)
    .option("-y, --yes", "do not ask")
    .option("--wait", "wait until the erasure is COMPLETE")
    .action(async (flags: EraseFlags) => (await import("../actions/erase.js")).run(flags));
}
