export const ERROR_TYPES = [
  "InvalidInput",
  "SessionNotFound",
  "SessionExpired",
  "SessionIdConflict",
  "ResponseIdConflict",
  "HandedOff",
  "Overtaken",
  "HandoffConflict",
  "Unauthorized",
  "Unavailable",
] as const;

export type ErrorType = (typeof ERROR_TYPES)[number];

/** Tells apart the refusals of one type. It reaches the caller as `errorInfo.reason`. */
export const REASONS = [
  "ANOTHER_ANSWER",
  "ANOTHER_CUSTOMER",
  "ANOTHER_TURN",
  "BAD_TOKEN",
  "CLEARED",
  "CONNECTION_REFUSED",
  "GUEST_SESSION",
  "HANDOFF_OPEN",
  "NO_SUCH_TURN",
  "NOT_STORED_YET",
  "PERSON_REPLIED",
  "PROMPT_TOO_LARGE",
  "REDACTED",
  "REWOUND",
  "SESSION_FULL",
  "SET_ASIDE",
  "TOO_MANY_NOTES",
] as const;

export type Reason = (typeof REASONS)[number];

/** A refusal. Its message names the cause and the fix, and never repeats a caller's value. */
export interface Failure {
  readonly type: ErrorType;
  readonly message: string;
  readonly reason?: Reason;
  /** Sent to the caller as it is, in `errorInfo`. Never put message text in it. */
  readonly info?: object;
}

export function invalidInput(field: string, rule: string): Failure {
  return { type: "InvalidInput", message: `${field} ${rule}.` };
}

export function unavailable(cause: string): Failure {
  return { type: "Unavailable", message: `The memory is unavailable (${cause}). Retry with backoff.` };
}

export function noSuchTurn(field: string, rule = "names no turn of this session"): Failure {
  return { ...invalidInput(field, rule), reason: "NO_SUCH_TURN" };
}

/** The turn may be in the write-behind queue, or in a request that is still on its way. */
export function notStoredYet(which: string): Failure {
  return { ...unavailable(`${which} is not stored yet`), reason: "NOT_STORED_YET" };
}

export const SESSION_NOT_FOUND: Failure = {
  type: "SessionNotFound",
  message: "No session has this sessionId: it was never started, or it was erased. Start a new one.",
};

export const SESSION_EXPIRED: Failure = {
  type: "SessionExpired",
  message: "The session has expired. Start a new one.",
};

export const ANOTHER_CUSTOMERS_SESSION: Failure = {
  type: "SessionIdConflict",
  reason: "ANOTHER_CUSTOMER",
  message: "This sessionId belongs to another customer. Start a session with a new id.",
};

export const A_GUESTS_SESSION: Failure = {
  type: "SessionIdConflict",
  reason: "GUEST_SESSION",
  message: "This sessionId belongs to a guest. Sign the guest in with updateSession, or use a new id.",
};

export const HANDED_OFF: Failure = {
  type: "HandedOff",
  message: "A person has this conversation. The bot must wait for its release.",
};

export const OVERTAKEN: Failure = {
  type: "Overtaken",
  message:
    "The customer has written again, and that message's answer covers this one. Send and run nothing more.",
};

export const SET_ASIDE: Failure = {
  type: "Overtaken",
  reason: "SET_ASIDE",
  message: "The customer wrote again as this call was stored, so it has been set aside. Do not run it.",
};

export const BEFORE_THE_CLEAR: Failure = {
  type: "InvalidInput",
  reason: "CLEARED",
  message: "The turn's createdAt, or the message that it answers, is from before the session was cleared.",
};

export const CLEARED_ON_THE_WAY: Failure = {
  type: "InvalidInput",
  reason: "CLEARED",
  message: "sessionId names a session that was cleared while the turn was on its way.",
};

export const BAD_TOKEN: Failure = {
  type: "InvalidInput",
  reason: "BAD_TOKEN",
  message: "nextToken does not belong to this list. Start again without it.",
};
