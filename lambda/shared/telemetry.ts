import { Logger } from "@aws-lambda-powertools/logger";

export const logger = new Logger({ serviceName: "manga-memory" });

/**
 * The error's name, which is all that may be logged of an unexpected error: its message can quote
 * what a customer wrote.
 */
export function kindOf(error: unknown): string {
  return error instanceof Error ? error.name : "UnknownError";
}
