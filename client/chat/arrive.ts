// Gets a customer's message into its session, or into the queue, and a turn that belongs to no exchange likewise.

import type { AppendTurnInput } from "../../model/api.js";
import { filesOf } from "../attachments/held.js";
import { asQueued } from "../exchange/answer.js";
import { asSaved, viewOf } from "../exchange/pending.js";
import type { NamedTurn, SavedTurn } from "../exchange/types.js";
import { EMPTY_CONTEXT, timeAfter } from "../exchange/window.js";
import { Job } from "../outage/job.js";
import { asUploading, hasFilesToStore, storeFiles } from "./files.js";
import { type Link, startSession } from "./link.js";
import { fetchContext, type Fetched, type Load, orFallback, reload } from "./load.js";
import { send } from "./send.js";

export interface Arrival extends Pick<Fetched, "appended" | "missing"> {
  readonly message: SavedTurn;
  /** If it went to the queue. It then lacks the floor, even if a failed attempt or an earlier delivery stored it. */
  readonly queued?: SavedTurn;
  readonly begunAt: string;
  /** It knows of the message. */
  readonly load: Load;
}

/** A session learns that its window is stable from a turn. */
function stableWindowOf({ window: { window, ...highMark } }: Link): AppendTurnInput["stableWindow"] {
  return window === "STABLE" ? highMark : undefined;
}

export async function arrive(link: Link, draft: NamedTurn, takesFloor: boolean): Promise<Arrival> {
  const job = new Job(link);
  const begunAt = new Date(job.startedAt).toISOString();
  // It goes in ahead of its files, so that a message that comes during their upload waits for them.
  const turn = { ...asUploading(draft), createdAt: begunAt, takesFloor, stableWindow: stableWindowOf(link) };
  const { appended, missing, ...fetched } = await fetchContext(link, job, turn);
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

/** Such turns record what has been said already, so nothing refuses them. */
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
