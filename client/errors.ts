import { type ErrorType, type Failure, type Reason, unavailable } from "../model/errors.js";
import { isRecord } from "./json.js";

export const ANOTHER_ANSWER: Failure = {
  type: "ResponseIdConflict",
  reason: "ANOTHER_ANSWER",
  message: "Another answer to this message was stored first, and it stays. Send and run nothing more.",
};

/** A reply or an option that the client cannot use. Unlike the runtime's own TypeErrors, it never quotes any text. */
export class ArgumentError extends TypeError {}

/** A refusal or an outage. Its message names the cause, and never holds a message's text. */
export class MemoryError extends Error {
  override readonly name = "MemoryError";
  readonly errorType: ErrorType;
  /** Tells apart the refusals of one type. */
  readonly reason?: Reason;

  constructor({ type, message, reason }: Failure) {
    super(message);
    this.errorType = type;
    this.reason = reason;
  }
}

/** Whether `error` is a `MemoryError`, and of one of the `types` if any are given. */
export function isMemoryError(error: unknown, ...types: ErrorType[]): error is MemoryError {
  // By name, because each of the package's CommonJS entry points has its own copy of the class.
  if (!isRecord(error) || error.name !== "MemoryError") return false;
  return types.length === 0 || types.some((type) => type === error.errorType);
}

export function isSessionGone(error: unknown): error is MemoryError {
  return isMemoryError(error, "SessionNotFound", "SessionExpired");
}

export function ignoreOutage(error: unknown): undefined {
  if (!isMemoryError(error, "Unavailable")) throw error;
}

/** An error and its causes, since frameworks wrap what a tool or a hook throws. */
function chainOf(error: unknown, depth = 8): Record<string, unknown>[] {
  return isRecord(error) && depth > 0 ? [error, ...chainOf(error.cause, depth - 1)] : [];
}

export function lossIn(error: unknown): MemoryError | undefined {
  return (chainOf(error) as unknown[])
    .filter((each) => isMemoryError(each))
    .find((each) => each.reason === "ANOTHER_ANSWER" || ["Overtaken", "HandedOff"].includes(each.errorType));
}

/** Whether an answer has lost to a later message, a person or another answer. Send nothing, and do not retry. */
export function isLost(error: unknown): boolean {
  return lossIn(error) !== undefined;
}

/** Whether a provider refused the request itself, as the SDKs of AWS, OpenAI, Anthropic and Vercel report it. */
export function isBadRequest(error: unknown): boolean {
  return chainOf(error)
    .map(
      ({ status, statusCode, $metadata }) =>
        status ?? statusCode ?? (isRecord($metadata) && $metadata.httpStatusCode),
    )
    .some((status) => status === 400 || status === 413);
}

/** All that may be said of another library's error, whose message can quote a request. */
export function kindOf(error: unknown): string {
  if (!(error instanceof Error)) return "UnknownError";
  if (error.cause instanceof Error) return kindOf(error.cause);
  return "code" in error && typeof error.code === "string" ? error.code : error.name;
}

/** The outage that a socket's error stands for. */
export function unreachable(error: unknown): MemoryError {
  const kind = kindOf(error);
  return new MemoryError({
    ...unavailable(kind),
    reason: kind === "ECONNREFUSED" ? "CONNECTION_REFUSED" : undefined,
  });
}
