/** A number as text. AppSync turns one that came from DynamoDB into "null", unless it is first added to. */
export function digits(value: number): string {
  // eslint-disable-next-line @typescript-eslint/restrict-template-expressions -- the one safe way
  return `${value + 0}`;
}
