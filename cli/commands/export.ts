import { type Command, Option } from "commander";
import type { ExportFlags } from "../actions/export.js";
import { apiCommand, notEmpty } from "../flags.js";

export function exportCommand(): Command {
  return apiCommand("export", "Write everything stored for customers or sessions, as JSON Lines.")
    .option("--customer <id...>", "all of these customers' sessions")
    .option("--session <id...>", "these sessions")
    .option("--file <file>", "write here, whole or not at all, instead of to standard output", notEmpty)
    .addOption(
      new Option("--format <format>", "everything, or one OpenAI-style conversation a line, with its votes")
        .choices(["full", "chat"])
        .default("full"),
    )
    .action(async (flags: ExportFlags) => (await import("../actions/export.js")).run(flags));
}
