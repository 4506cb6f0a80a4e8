/** An error in words for someone at a terminal. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (!("errorType" in error)) return error.message;
  if ("reason" in error && error.reason === "CONNECTION_REFUSED") {
    return 'The stack is not running at the address in the outputs file. Start it with "manga-memory local".';
  }
  return `${String(error.errorType)}: ${error.message}`;
}
