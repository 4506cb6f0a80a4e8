import { type Command, Option } from "commander";
import type { ExportFlags } from "../actions/export.js";
import { apiCommand, notEmpty, pastTime } from "../flags.js";

function periodOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser(pastTime).conflicts(["customer", "session"]);
}

export function exportCommand(): Command {
  return apiCommand("export", "Write everything stored for customers, sessions or a period, as JSON Lines.")
    .option("--customer <id...>", "all of these customers' sessions")
    .option("--session <id...>", "these sessions")
    .addOption(
      periodOption(
        "--since <when>",
        "every live session that started since then: an age such as 2h, or a time",
      ),
    )
    .addOption(periodOption("--until <when>", "only those that started before then"))
    .option("--file <file>", "write here, whole or not at all, instead of to standard output", notEmpty)
    .addOption(
      new Option("--format <format>", "everything, or one OpenAI-style conversation a line, with its votes")
        .choices(["full", "chat"])
        .default("full"),
    )
    .action(async (flags: ExportFlags) => (await import("../actions/export.js")).run(flags));
}
