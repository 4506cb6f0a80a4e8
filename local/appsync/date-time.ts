const DATE_TIME =
  /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?:(:\d\d)(?:\.(\d{1,9}))?)?(?:Z|([+-])(0\d|1[0-8]):([0-5]\d)(?::([0-5]\d))?)$/;

/** Epoch milliseconds of an ISO 8601 time with an offset, or undefined if there is no such time. */
export function parseDateTime(text: string): number | undefined {
  const match = DATE_TIME.exec(text);
  if (!match) return undefined;
  const [, date = "", time = "", second = ":00", fraction = "", sign, hours = 0, minutes = 0, seconds = 0] =
    match;
  const wallClock = `${date}T${time}${second}.${fraction.padEnd(3, "0").slice(0, 3)}Z`;
  const parsed = new Date(wallClock);
  // Date would roll 30 February over into March.
  if (parsed.toJSON() !== wallClock) return undefined;
  const offset = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
  return parsed.getTime() + (sign === "-" ? offset : -offset);
}
