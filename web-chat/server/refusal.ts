import { isMemoryError } from "../../client/index.js";
import type { RefusalCode, Refused } from "../protocol.js";

const STATUSES: Record<RefusalCode, number> = {
  invalid: 400,
  forbidden: 403,
  changed: 409,
  failed: 500,
  unavailable: 503,
};

export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly status = STATUSES[code],
  ) {
    super(message);
  }

  get body(): Refused {
    return { type: "error", code: this.code, message: this.message };
  }
}

export function conversationChanged(): Refusal {
  return new Refusal("changed", "This conversation is over, or is not this visitor's. Call init again.");
}

export function isGone(error: unknown): boolean {
  return isMemoryError(error, "SessionNotFound", "SessionExpired");
}

/** Marks an error of the shop's own code, so that it is reported and never blamed on the browser. */
export class ShopError extends Error {}

/** What the browser is told. It never gets the words of an error that was not its own doing. */
export function refusalOf(error: unknown, report: (error: unknown) => void): Refusal {
  if (error instanceof Refusal) return error;
  const cause = error instanceof ShopError ? error.cause : error;
  if (isGone(cause) || isMemoryError(cause, "SessionIdConflict")) return conversationChanged();
  if (isMemoryError(error, "InvalidInput", "ResponseIdConflict"))
    return new Refusal("invalid", error.message);
  report(cause);
  if (isMemoryError(cause, "Unavailable")) return new Refusal("unavailable", "The memory is unavailable.");
  return new Refusal("failed", "The request failed. The server's log has the cause.");
}

export function logError(error: unknown): void {
  const name = error instanceof Error ? error.name : "UnknownError";
  const unquoted = `${name}. Its message may quote the conversation, so only the option onError gets it.`;
  console.error("chatHandler:", isMemoryError(error) ? `${error.errorType}: ${error.message}` : unquoted);
}
