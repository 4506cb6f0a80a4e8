// How patient the replay of a queued turn is. A turn lands within 30 seconds of a recovery, even if an attempt
// was hanging just then, and it outlasts an outage of 5 hours.

export const REPLAY_ATTEMPT_MS = 8000;
export const LONGEST_REPLAY_PAUSE_SECONDS = 20;
/** The most that SQS allows. */
export const MAX_REPLAY_DELIVERIES = 1000;

/** From 2 seconds, so that a blip is soon made good. `jitter`, from 0 to 1, spreads a backlog's retries. */
export function replayPauseSeconds(deliveries: number, jitter: number): number {
  return Math.min(2 * deliveries, LONGEST_REPLAY_PAUSE_SECONDS) - Math.round(jitter);
}
