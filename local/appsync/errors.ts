import type { SourceLocation } from "graphql";

/** An entry of `errors`, as AppSync shapes it. */
export interface ErrorEntry {
  readonly path: readonly (string | number)[] | null;
  readonly data: unknown;
  readonly errorType: string | null;
  readonly errorInfo: unknown;
  readonly locations: readonly SourceLocation[];
  readonly message: string;
}

export function errorEntry(message: string, details: Partial<ErrorEntry> = {}): ErrorEntry {
  return { path: null, data: null, errorType: null, errorInfo: null, locations: [], message, ...details };
}

/** Fails one field. The rest of the request goes on. */
export class FieldError extends Error {
  constructor(
    message: string,
    readonly errorType: string | null,
    readonly data: unknown = null,
    readonly errorInfo: unknown = null,
  ) {
    super(message);
  }
}

export function notAuthorized(typeName: string, fieldName: string): FieldError {
  return new FieldError(`Not Authorized to access ${fieldName} on type ${typeName}`, "Unauthorized");
}

/** Refuses a whole request. As on AWS, a well-formed but invalid operation has status 200. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly errors: readonly ErrorEntry[],
  ) {
    super(errors[0]?.message);
  }
}

export function refusal(status: number, errorType: string, message: string): Refusal {
  return new Refusal(status, [errorEntry(message, { errorType })]);
}

export function malformed(message: string, status = 400): Refusal {
  return refusal(status, "MalformedHttpRequestException", message);
}
