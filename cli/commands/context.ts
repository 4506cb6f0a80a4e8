import { type Command, Option } from "commander";
import type { Format } from "../../client/prompt/index.js";
import { MAX_GRAPHQL_INT, MAX_PAGE_SIZE } from "../../model/limits.js";
import type { ContextFlags } from "../actions/context.js";
import { apiCommand, onlyOne, wholeNumber } from "../flags.js";
import { WINDOWS } from "../plan/window.js";

const FORMATS: Format[] = [
  "converse",
  "openai",
  "anthropic",
  "responses",
  "ai-sdk",
  "openai-agents",
  "langchain",
];

export function contextCommand(): Command {
  return apiCommand("context", "Print the summary and turns that the next prompt would get.")
    .argument("[session]", "a session's id")
    .option("--customer <id>", "the session's owner; alone, their latest session", onlyOne)
    .option("--max-turns <n>", "only the latest n turns", wholeNumber(1, MAX_PAGE_SIZE))
    .option(
      "--max-tokens <n>",
      "only the latest turns within n estimated tokens",
      wholeNumber(1, MAX_GRAPHQL_INT),
    )
    .addOption(
      new Option(
        "--window <kind>",
        "the window (default: the session's own, or sliding with a size)",
      ).choices(WINDOWS),
    )
    .addOption(new Option("--format <api>", "print the prompt as this API would get it").choices(FORMATS))
    .action(async (session: string | undefined, flags: ContextFlags) =>
      (await import("../actions/context.js")).run(session, flags),
    );
}
