import type { QueryClosedHandoffsArgs } from "../../../../model/api.js";

const HOUR_MS = 3_600_000;

const hoursAgo = (hours: number): string => new Date(Date.now() - hours * HOUR_MS).toISOString();

/** By the viewer's calendar, since a day is not always 24 hours long. */
function midnight(daysAgo: number): string {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).toISOString();
}

export const PERIODS = {
  "Last hour": () => ({ since: hoursAgo(1) }),
  Today: () => ({ since: midnight(0) }),
  Yesterday: () => ({ since: midnight(1), until: midnight(0) }),
  "Last 24 hours": () => ({ since: hoursAgo(24) }),
  "Last 7 days": () => ({ since: hoursAgo(7 * 24) }),
  "All live sessions": () => ({}),
} satisfies Record<string, () => QueryClosedHandoffsArgs>;

export type Period = keyof typeof PERIODS;
