import { isSessionGone } from "../errors.js";
import { asSaved, pendingIn } from "../exchange/pending.js";
import type { SavedTurn } from "../exchange/types.js";
import { Job } from "../outage/job.js";
import { deliver } from "./deliver.js";
import type { Link } from "./link.js";

function byExchange(turns: readonly SavedTurn[]): SavedTurn[][] {
  const messageOf = ({ replyTo, responseId }: SavedTurn): string => replyTo ?? responseId;
  return [...new Set(turns.map(messageOf))].map((id) => turns.filter((turn) => messageOf(turn) === id));
}

/**
 * Stores the turns that the cache knows to be queued, ahead of their replay, and gives them. Turns from before
 * their session started are left to the replay, since only it can tell whether an erasure came in between.
 */
export async function catchUp(link: Link, deadline: AbortSignal): Promise<SavedTurn[]> {
  const { transport, cache, session } = link;
  const known = await cache.peek(session);
  const pending = known ? pendingIn(known) : [];
  if (!known || pending.length === 0) return [];
  const live = await transport
    .once("session", { sessionId: session.sessionId }, deadline)
    .catch((error: unknown) => {
      if (!isSessionGone(error)) throw error;
    });
  if (live?.customerId !== (session.customerId ?? null)) return pending;

  for (const turns of byExchange(pending)) {
    if (turns.some(({ sessionCreatedAt, createdAt }) => !sessionCreatedAt && createdAt < live.createdAt))
      continue;
    const { stored, refusal, outage } = await deliver({ ...link, deadline, isDated: true }, turns);
    const saved = turns.flatMap((turn, at) => {
      if (at < stored.length) return asSaved(turn, Date.now(), stored[at]?.turn);
      return refusal ? asSaved({ ...turn, superseded: true }, Date.now()) : [];
    });
    await cache.write(session, { ...known, saved });
    if (outage) throw outage;
  }
  return pending;
}

/**
 * A rewind from a message that is still queued removes nothing until the API learns that message's time.
 * So this delivers it now, to be refused. In an outage its replay does the same.
 */
export async function dateRewind(link: Link, message: SavedTurn): Promise<void> {
  await new Job(link).unlessDown(async (deadline) => {
    const { outage } = await deliver({ ...link, deadline, isDated: true }, [message]);
    if (outage) throw outage;
  });
}
