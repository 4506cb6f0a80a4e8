// Gets a customer's message into its session, or in an outage into the queue. Turns outside an exchange go the same way.

import type { AppendTurnInput } from "../../model/api.js";
import { filesOf } from "../attachments/held.js";
import { asQueued } from "../exchange/answer.js";
import { asSaved, viewOf } from "../exchange/pending.js";
import type { NamedTurn, OutgoingTurn, SavedTurn } from "../exchange/types.js";
import { EMPTY_CONTEXT, timeAfter } from "../exchange/window.js";
import { Job } from "../outage/job.js";
import { asUploading, hasFilesToStore, storeFiles } from "./files.js";
import { type Link, startSession } from "./link.js";
import { type Fetched, type Load, orFallback, reload } from "./load.js";
import { send } from "./send.js";

export interface Arrival extends Pick<Fetched, "appended" | "missing"> {
  readonly message: SavedTurn;
  /** Set if it went to the queue. It then has no floor, even if a failed attempt or an earlier delivery stored it. */
  readonly queued?: SavedTurn;
  readonly begunAt: string;
  /** It includes the message. */
  readonly load: Load;
}

/** A turn carries this to tell its session that the window is stable. */
function stableWindowOf({ window: { window, ...highMark } }: Link): AppendTurnInput["stableWindow"] {
  return window === "STABLE" ? highMark : undefined;
}

/** The message goes in ahead of its files, so that one that comes during their upload waits for them. */
export function firstAttempt(link: Link, job: Job, draft: NamedTurn, takesFloor: boolean): OutgoingTurn {
  const createdAt = new Date(job.startedAt).toISOString();
  return { ...asUploading(draft), createdAt, takesFloor, stableWindow: stableWindowOf(link) };
}

/** Does what the first attempt left: uploads the message's files, or queues it if the API did not take it. */
export async function finishArrival(
  link: Link,
  job: Job,
  turn: OutgoingTurn,
  { appended, missing, ...fetched }: Fetched,
): Promise<Arrival> {
  const begunAt = turn.createdAt;
  let load = await orFallback(link, fetched);
  let message = asSaved(turn, Date.now(), appended?.turn);
  let queued: SavedTurn | undefined;

  // It is sent again: to the queue, or to say which of its files were kept.
  if (!appended || (hasFilesToStore(turn) && filesOf(message).some(({ notKept }) => notKept))) {
    const view = viewOf(load);
    const seen = appended?.turn ?? view.turns.find(({ responseId }) => responseId === turn.responseId);
    const createdAt = seen?.createdAt ?? new Date(timeAfter(view, job.startedAt)).toISOString();
    const { createdAt: sessionCreatedAt, expiresAt } = view.session ?? {};
    const again = await storeFiles(link, { ...turn, createdAt, sessionCreatedAt }, !appended);
    const parcel = { turns: [again], earlier: [], begunAt, expiresAt };
    const { saved, error } = await send(link, appended ? new Job(link) : job, parcel, !appended);
    if (error) throw error;
    message = saved[0] as SavedTurn;
    if (!appended && !message.id) queued = message;
    if (seen?.id) message = { ...message, ...seen, attachments: seen.attachments && message.attachments };
    if (appended) load = (await reload(link)) ?? load;
  }

  if (load.source !== "api" || !message.id) {
    load = { ...load, saved: [...load.saved, message] };
    await link.cache.write(link.session, load);
  }
  return { appended, missing, message, queued, begunAt, load };
}

/** Stores turns that answer no message, such as a greeting. They have been said already, so no rule refuses them. */
export async function record(link: Link, drafts: readonly NamedTurn[]): Promise<void> {
  const job = new Job(link, drafts.length);
  const timeOf = (at: number): string => new Date(job.startedAt + at).toISOString();
  const isDown = !(await job.unlessDown((deadline) => startSession(link, deadline)));
  const stableWindow = stableWindowOf(link);
  const dated = drafts.map((draft, at) => asQueued({ ...draft, createdAt: timeOf(at), stableWindow }));
  const turns = await Promise.all(dated.map((turn) => storeFiles(link, turn, isDown)));
  const { saved, error } = await send(link, job, { turns, earlier: [], begunAt: timeOf(0) }, isDown);
  await link.cache.write(link.session, { context: EMPTY_CONTEXT, loadedAt: job.startedAt, saved });
  if (error) throw error;
}
