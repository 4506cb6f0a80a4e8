const MILLION = 1_000_000;

/**
 * In a template string, AppSync prints a number that came from DynamoDB as "null". Adding zero
 * avoids that.
 */
function printed(value: number): string {
  // eslint-disable-next-line @typescript-eslint/restrict-template-expressions -- the one safe way
  return `${value + 0}`;
}

/**
 * A whole number as text. A large one is printed in two halves, since AWS does not promise to print
 * it without an exponent.
 */
export function digits(value: number): string {
  if (value < MILLION) return printed(value);
  return `${printed(Math.floor(value / MILLION))}${printed(MILLION + (value % MILLION)).slice(1)}`;
}
