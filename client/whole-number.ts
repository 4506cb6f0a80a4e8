/** The longest delay that a timer takes. */
const MAX_DELAY = 2 ** 31 - 1;

/** Checks one of the client's settings. */
export function wholeNumber(name: string, value: number, max = MAX_DELAY): number {
  if (Number.isInteger(value) && value >= 1 && value <= max) return value;
  throw new RangeError(`${name} must be a whole number from 1 to ${max}.`);
}
