import type { Command } from "commander";
import { MAX_GRAPHQL_INT, MAX_PAGE_SIZE } from "../../model/limits.js";
import type { ContextFlags } from "../actions/context.js";
import { apiCommand, onlyOne, wholeNumber } from "../flags.js";

export function contextCommand(): Command {
  return apiCommand("context", "Print the summary and turns that the next prompt would get.")
    .argument("[session]", "a session's id")
    .option("--customer <id>", "the session's owner; alone, their latest session", onlyOne)
    .option("--max-turns <n>", "at most this many turns (default: 10)", wholeNumber(1, MAX_PAGE_SIZE))
    .option("--max-tokens <n>", "at most this many estimated tokens", wholeNumber(1, MAX_GRAPHQL_INT))
    .action(async (session: string | undefined, flags: ContextFlags) =>
      (await import("../actions/context.js")).run(session, flags),
    );
}
