import { projectPath } from "../support/paths.js";

export const FULL_RUN = {
  seed: 1,
  sessions: 2000,
  concurrency: 100,
  /** The most that an ordinary session has. One in ten has three times as many. */
  exchanges: 4,
  /** Longer than any write stays in flight, as the deployed 120 seconds is. */
  settleSeconds: 30,
  /** For anything that must happen in the end: an answer, an empty queue, a watcher's last turn. */
  patienceSeconds: 240,
  samplesMemory: true,
  /** The package whose `manga-memory local` is run. */
  root: projectPath(),
};

export type Settings = typeof FULL_RUN;

/** For the test suites. */
export const SHORT_RUN = {
  ...FULL_RUN,
  sessions: 40,
  concurrency: 10,
  settleSeconds: 15,
  samplesMemory: false,
};
