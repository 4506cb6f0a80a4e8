// When the store asks without being signalled.

import type { Model } from "./model.js";

/** Signals can be lost, and an expiry sends none, so even a connected page looks now and then. */
const IDLE_MS = 60_000;
/** No signal tells of a move in the queue. */
const WAITING_MS = 5000;
const SOCKET_DOWN_MS = 3000;
const RENEW_BEFORE_MS = 5 * 60_000;

/** Doubles with each failure. `random`, from 0 to 1, keeps every page from coming back at one moment. */
export function backoff(failures: number, random: number): number {
  return Math.min(1000 * 2 ** (failures - 1), 30_000) * (1 + random / 2);
}

/** Undefined if there is nothing to ask about. */
export function pollDelay(model: Model, isHidden: boolean, random: number): number | undefined {
  if (model.failures > 0) return isHidden ? IDLE_MS : backoff(model.failures, random);
  if (model.sessionId === null) return undefined;
  if (isHidden) return IDLE_MS;
  if (!model.isSubscribed) return SOCKET_DOWN_MS;
  return model.standing?.status === "WAITING" ? WAITING_MS : IDLE_MS;
}

export function needsToken({ sessionId, access }: Model, now: number): boolean {
  return sessionId !== null && (!access || access.expiresAt - now < RENEW_BEFORE_MS);
}
