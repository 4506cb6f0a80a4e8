import type { HandoffOutcome } from "../../../model/api.js";
import type { Reason } from "../../../model/errors.js";
import { failureTypeOf, UNEXPECTED, wordingOf, type FailureType } from "./wording.js";

/** An error whose message was written for the agent. The console shows no other error's message. */
export class ExplainedError extends Error {}

export class ApiError extends ExplainedError {
  constructor(
    readonly type: FailureType,
    message = wordingOf(type),
    /** How the handoff closed, when that is why an agent may not read its session. */
    readonly outcome?: HandoffOutcome,
  ) {
    super(message);
  }
}

interface AmplifyFailure {
  readonly name?: string;
  readonly errors?: readonly {
    readonly errorType?: string;
    readonly message?: string;
    readonly errorInfo?: { outcome?: HandoffOutcome | null; reason?: Reason } | null;
    readonly path?: readonly string[] | null;
    readonly originalError?: { name?: string; response?: unknown };
  }[];
}

export function unreachable(): ApiError {
  return new ApiError("Unreachable");
}

/** Amplify throws the response itself, and dresses its own failures up as one. */
export function toApiError(thrown: unknown): ApiError {
  if (thrown instanceof ApiError) return thrown;
  const { name, errors } = thrown as AmplifyFailure;
  const { errorType, errorInfo, message, path, originalError } = errors?.[0] ?? {};
  const isRefusedToken = [errorType, originalError?.name].includes("UnauthorizedException");
  if (isRefusedToken || name === "NoValidAuthTokens") return new ApiError("SignedOut");
  if (!errorType) return originalError?.response ? new ApiError("Unavailable") : unreachable();
  const type = failureTypeOf(errorType);
  return new ApiError(
    type,
    wordingOf(type, path?.[0], message, errorInfo?.reason),
    errorInfo?.outcome ?? undefined,
  );
}

/** What to tell the agent about anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof ExplainedError ? error.message : UNEXPECTED;
}

/** Whether the same request may well succeed later. */
export function isOutage(error: unknown): boolean {
  return error instanceof ApiError && (error.type === "Unreachable" || error.type === "Unavailable");
}

export type Ending = "closed" | "erased" | "expired";

const ENDINGS: Partial<Record<ApiError["type"], Ending>> = {
  Unauthorized: "closed",
  SessionNotFound: "erased",
  InvalidInput: "erased",
  SessionExpired: "expired",
};

/** What a refusal to read a session says has become of it, if anything. */
export function endingOf({ type }: ApiError): Ending | undefined {
  return ENDINGS[type];
}
