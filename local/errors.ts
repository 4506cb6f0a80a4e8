/** A problem that the user can fix. Its message is meant to be shown without a stack trace. */
export class LocalStackError extends Error {
  override readonly name = "LocalStackError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}
