export interface GraphqlError {
  readonly message: string;
  readonly errorType?: string;
  readonly errorInfo?: unknown;
}

/** The first error of a reply. Assert on it with `.rejects.toMatchObject({ errorType })`. */
export class ApiError extends Error {
  readonly errorType?: string;
  readonly errorInfo?: unknown;

  constructor(
    readonly errors: readonly GraphqlError[],
    readonly status?: number,
  ) {
    super(errors[0].message);
    this.name = `ApiError(${errors[0].errorType ?? "untyped"})`;
    this.errorType = errors[0].errorType;
    this.errorInfo = errors[0].errorInfo;
  }
}
