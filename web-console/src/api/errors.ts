import type { ErrorType } from "../../../model/errors.js";

export class ApiError extends Error {
  constructor(
    readonly type: ErrorType | "SignedOut" | "Unreachable",
    message: string,
  ) {
    super(message);
  }
}

interface AmplifyFailure {
  readonly name?: string;
  readonly errors?: readonly { errorType?: string; message?: string; originalError?: { name?: string } }[];
}

export function unreachable(): ApiError {
  return new ApiError("Unreachable", "The server did not answer. Check your connection.");
}

/** Amplify throws the response itself, and dresses its own failures up as one. */
export function toApiError(thrown: unknown): ApiError {
  if (thrown instanceof ApiError) return thrown;
  const { name, errors } = thrown as AmplifyFailure;
  const { errorType, message = "", originalError } = errors?.[0] ?? {};
  const isRefusedToken = [errorType, originalError?.name].includes("UnauthorizedException");
  if (isRefusedToken || name === "NoValidAuthTokens") {
    return new ApiError("SignedOut", "Your sign-in has expired. Sign in again.");
  }
  return errorType ? new ApiError(errorType as ErrorType, message) : unreachable();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : "Something went wrong.";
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
