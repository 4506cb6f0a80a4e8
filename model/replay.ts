// The timing of retries for a turn in the write-behind queue. The turn is stored within 30 seconds
// of a recovery, even if an attempt was hanging just then, and the retries outlast an outage of 5
// hours.

export const REPLAY_ATTEMPT_MS = 8000;
export const LONGEST_REPLAY_PAUSE_SECONDS = 20;
/** The most that SQS allows. */
export const MAX_REPLAY_DELIVERIES = 1000;

/**
 * Starts at 2 seconds, so that a turn is stored soon after a short outage. `jitter`, from 0 to 1,
 * spreads a backlog's retries.
 */
export function replayPauseSeconds(deliveries: number, jitter: number): number {
  return Math.min(2 * deliveries, LONGEST_REPLAY_PAUSE_SECONDS) - Math.round(jitter);
}
