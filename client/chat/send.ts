// Gets turns to the API, or in an outage to the write-behind queue.

import type { SessionStatus } from "../../model/api.js";
import { SAVES_FAILED, SAVES_QUEUED } from "../../model/metrics.js";
import { ANOTHER_ANSWER, isMemoryError, isSessionGone, MemoryError } from "../errors.js";
import { asQueued, setAside } from "../exchange/answer.js";
import { asSaved, isPlaceTaken } from "../exchange/pending.js";
import type { OutgoingTurn, SavedTurn } from "../exchange/types.js";
import type { Job } from "../outage/job.js";
import type { Parcel } from "../outage/queue.js";
import { deliver, type Delivery } from "./deliver.js";
import type { Link } from "./link.js";

export interface Sent {
  /** All the turns, or with an `error`, those that were stored before it. */
  readonly saved: SavedTurn[];
  /** The session's, if the last of them was stored. */
  readonly status?: SessionStatus;
  readonly error?: Error;
}

/** `isDown` goes straight to the queue. Pass it if `earlier` turns are queued, so that these cannot land before them. */
export async function send(
  link: Link,
  job: Job,
  given: Omit<Parcel, "session">,
  isDown: boolean,
): Promise<Sent> {
  const { session, cache, queue, metrics } = link;
  const { traceId } = link;
  const turns = given.turns.map((turn) =>
    traceId && turn.role === "ASSISTANT" ? { traceId, ...turn } : turn,
  );
  const { earlier } = given;
  let done: Delivery = { stored: [], left: earlier.length > 0 ? turns.map(asQueued) : turns };

  async function attempt(
    deadline: AbortSignal,
    isDated: boolean,
    first: readonly OutgoingTurn[] = [],
  ): Promise<void> {
    const next = await deliver({ ...link, deadline, isDated }, [...first, ...done.left]);
    const stored = done.refusal ? done.stored : [...done.stored, ...next.stored.slice(first.length)];
    done = { ...next, stored, refusal: done.refusal ?? next.refusal };
    if (next.outage) throw next.outage;
  }

  /** Refuses an answer whose place the cache knows to be taken. If the queue fails too, the API gets a last try. */
  async function enqueue(deadline: AbortSignal): Promise<void> {
    const known = await cache.peek(session);
    // Once the API has stored or refused a turn, it has decided between the answers.
    const isUndecided = done.stored.length === 0 && !done.refusal;
    if (known && isUndecided && [...earlier, ...turns].some((turn) => isPlaceTaken(known, turn)))
      done = { ...done, refusal: new MemoryError(ANOTHER_ANSWER), left: setAside(turns) };
    if (done.left.length === 0) return;
    try {
      await queue.send({ ...given, session, turns: done.left.map(asQueued) }, deadline);
      done.left.forEach(() => metrics.count(SAVES_QUEUED));
    } catch (queueError) {
      await attempt(deadline, true, earlier).catch(() => Promise.reject(queueError as Error));
      // A session that seems missing or someone else's may only be waiting for the replay to start it.
      if (isSessionGone(done.refusal) || isMemoryError(done.refusal, "SessionIdConflict")) throw queueError;
    }
  }

  let error: Error | undefined;
  try {
    if (!isDown) await job.unlessDown(attempt);
    if (done.left.length > 0) await job.inAllTheTimeLeft(enqueue);
    error = done.refusal;
  } catch (failure) {
    error = failure as Error;
  }
  const { stored } = done;
  if (isMemoryError(error, "Unavailable"))
    turns.slice(stored.length).forEach(() => metrics.count(SAVES_FAILED));
  const saved = turns
    .slice(0, error ? stored.length : undefined)
    .map((turn, at) => asSaved(at < stored.length ? turn : asQueued(turn), Date.now(), stored[at]?.turn));
  for (const { usage } of saved) if (usage) metrics.usage(usage);
  return { saved, status: stored[turns.length - 1]?.status, error };
}
