import type { Command } from "commander";
import { MAX_TURNS_PER_SESSION } from "../../model/limits.js";
import type { TailFlags } from "../actions/tail.js";
import { apiCommand, wholeNumber } from "../flags.js";

export function tailCommand(): Command {
  return apiCommand("tail", "Print a session's last turns, and each new one as it arrives.")
    .argument("<session>", "a session's id")
    .option("-n, --last <n>", "stored turns to print first", wholeNumber(0, MAX_TURNS_PER_SESSION), 10)
    .action(async (session: string, flags: TailFlags) =>
      (await import("../actions/tail.js")).run(session, flags),
    );
}
