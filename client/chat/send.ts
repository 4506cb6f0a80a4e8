// Gets turns to the API, or in an outage to the write-behind queue.

import type { SessionStatus } from "../../model/api.js";
import { SAVES_FAILED, SAVES_QUEUED } from "../../model/metrics.js";
import { isLost, isMemoryError } from "../errors.js";
import { asQueued } from "../exchange/answer.js";
import { asSaved } from "../exchange/pending.js";
import type { SavedTurn } from "../exchange/types.js";
import type { Job } from "../outage/job.js";
import type { Parcel } from "../outage/queue.js";
import { deliver, type Delivery } from "./deliver.js";
import type { Link } from "./link.js";

export interface Sent {
  /** The first of the turns. With no `error`, all of them. */
  readonly saved: SavedTurn[];
  /** The session's, if the last of them was stored. */
  readonly status?: SessionStatus;
  readonly error?: Error;
}

/** `isDown` skips the API. So does a parcel with earlier turns, since those must be stored first. */
export async function send(
  link: Link,
  job: Job,
  parcel: Omit<Parcel, "session">,
  isDown = false,
): Promise<Sent> {
  const { session, queue, metrics } = link;
  let done: Delivery = { stored: [], left: parcel.turns };

  async function attempt(
    deadline: AbortSignal,
    isDated: boolean,
    earlier: Parcel["earlier"] = [],
  ): Promise<void> {
    const next = await deliver({ ...link, deadline, isDated }, [...earlier, ...done.left]);
    if (next.outage && earlier.length > 0) throw next.outage;
    const stored = done.refusal ? done.stored : [...done.stored, ...next.stored.slice(earlier.length)];
    done = { ...next, stored, refusal: done.refusal ?? next.refusal };
    if (next.outage) throw next.outage;
  }

  /** If the queue fails too, the API, which may have been skipped, gets a last try. */
  async function enqueue(deadline: AbortSignal): Promise<void> {
    try {
      await queue.send({ ...parcel, session, turns: done.left.map(asQueued) }, deadline);
      done.left.forEach(() => metrics.count(SAVES_QUEUED));
    } catch (queueError) {
      await attempt(deadline, true, parcel.earlier).catch(() => Promise.reject(queueError as Error));
      // A session that seems missing or someone else's may only be waiting for the replay to start it.
      const { refusal } = done;
      if (refusal && !isLost(refusal) && !isMemoryError(refusal, "InvalidInput", "ResponseIdConflict"))
        throw queueError;
    }
  }

  let failure: Error | undefined;
  try {
    if (!isDown && parcel.earlier.length === 0) await job.unlessDown(attempt);
    if (done.left.length > 0) await job.inAllTheTimeLeft(enqueue);
  } catch (error) {
    failure = error as Error;
    if (isMemoryError(error, "Unavailable"))
      parcel.turns.slice(done.stored.length).forEach(() => metrics.count(SAVES_FAILED));
  }
  const { stored, refusal } = done;
  const error = failure ?? refusal;
  const saved = parcel.turns
    .slice(0, error ? stored.length : undefined)
    .map((turn, at) => asSaved(at < stored.length ? turn : asQueued(turn), Date.now(), stored[at]?.turn));
  return { saved, status: stored[parcel.turns.length - 1]?.status, error };
}
