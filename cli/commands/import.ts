import type { Command } from "commander";
import type { ImportFlags } from "../actions/import.js";
import { apiCommand, wholeNumber } from "../flags.js";

export function importCommand(): Command {
  return apiCommand("import", "Store the conversations in a file. Safe to run again.")
    .argument("<file>", "messages in JSON or CSV, a history from LangChain or the AI SDK, or an export")
    .option("--concurrency <n>", "conversations stored at once", wholeNumber(1, 64), 8)
    .option("--encoding <name>", "of a file without a byte-order mark, such as shift_jis", "utf-8")
    .option("--ignore-timestamps", "keep a table's rows in file order, and date them now")
    .option("--include-erased", "also import conversations whose customer or session was erased")
    .action(async (file: string, flags: ImportFlags) =>
      (await import("../actions/import.js")).run(file, flags),
    );
}
