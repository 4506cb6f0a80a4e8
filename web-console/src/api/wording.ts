// Every failure, in an agent's words. The API's own messages are written for programmers.

import type { ErrorType, Reason } from "../../../model/errors.js";
import { MAX_NOTES_PER_SESSION } from "../../../model/limits.js";

export type FailureType = ErrorType | "SignedOut" | "Unreachable";

export const UNEXPECTED = "Something went wrong. Try again, and tell your administrator if it goes on.";

const BY_TYPE: Record<FailureType, string> = {
  Unreachable: "The server did not answer. Check your connection.",
  Unavailable: "The server is having trouble. Try again in a moment.",
  SignedOut: "Your sign-in has expired. Sign in again.",
  Unauthorized: "You do not have access to that. Ask a supervisor.",
  SessionNotFound: "That conversation was erased, or it never existed.",
  SessionExpired: "That conversation has expired.",
  SessionIdConflict: "That conversation belongs to another customer.",
  ResponseIdConflict: "That reply clashes with an earlier one. Discard it and write it again.",
  HandedOff: "An agent has that conversation.",
  Overtaken: "The customer has written again.",
  HandoffConflict: "Someone else has just claimed or closed this conversation.",
  InvalidInput: "The server could not accept that. Reload the page and try again.",
};

const NOT_HELD = "You no longer hold this conversation.";

const CONFLICTS_BY_CALL: Partial<Record<string, string>> = {
  claimHandoff: "Another agent has claimed it, or it has closed. A supervisor can take a claim over.",
  transferHandoff: "That agent is no longer available, or the conversation has just moved or closed.",
  reply: NOT_HELD,
  storeAttachments: NOT_HELD,
};

const NO_MORE_NOTES = `A conversation holds at most ${MAX_NOTES_PER_SESSION} notes.`;

/** The arguments that a person types. */
const TYPED_ARGUMENTS: Partial<Record<string, string>> = {
  customerId: "The id",
  sessionId: "The id",
  erasureId: "The id",
  content: "The message",
};

/** AppSync has types of its own, for throttling and for its internal faults. They all count as `Unavailable`. */
export function failureTypeOf(errorType: string): FailureType {
  return errorType in BY_TYPE ? (errorType as FailureType) : "Unavailable";
}

/** `call` is the GraphQL field that failed. */
export function wordingOf(type: FailureType, call = "", apiMessage = "", reason?: Reason): string {
  if (type === "HandoffConflict") return CONFLICTS_BY_CALL[call] ?? BY_TYPE[type];
  if (reason === "TOO_MANY_NOTES") return NO_MORE_NOTES;
  // The API names the argument and then its rule, as in "customerId must be…".
  const [, argument = "", rule = ""] = /^(\w+) (must .*)$/.exec(apiMessage) ?? [];
  const subject = TYPED_ARGUMENTS[argument];
  return type === "InvalidInput" && subject ? `${subject} ${rule}` : BY_TYPE[type];
}
