const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const timeOf = (iso: string): string => TIME.format(new Date(iso));
export const dayOf = (iso: string): string => DAY.format(new Date(iso));
export const momentOf = (iso: string): string => MOMENT.format(new Date(iso));

/** Such as "42s", "3m 05s" or "47h 12m". */
export function spanOf(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const rest = (count: number): string => String(count % 60).padStart(2, "0");
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${rest(seconds)}s` : `${Math.floor(minutes / 60)}h ${rest(minutes)}m`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** Indents a tool's JSON. Text that parsing would alter, such as a 20-digit order number, stays as it is. */
export function indented(text: string): string {
  try {
    const value: unknown = JSON.parse(text);
    return JSON.stringify(value) === text ? JSON.stringify(value, null, 2) : text;
  } catch {
    return text;
  }
}
