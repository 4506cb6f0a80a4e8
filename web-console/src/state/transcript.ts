// How reads and events make one transcript. Events can be lost, repeated, reordered or partial.

import type { Rewind, Session, Turn, TurnEvent, TurnPage } from "../../../model/api.js";
import { mayBeDoubled } from "../../../model/doubled-json.js";
import { fromJson } from "../../../model/values.js";

export interface Transcript {
  /** The newest turns, oldest first. */
  readonly turns: readonly Turn[];
  /** Leads to the turns before these. */
  readonly olderToken: string | null;
  /** What the session's `turnCount` should be, if no turn has been missed. */
  readonly turnCount: number;
  /** The session's when the turns were read. A rewind and an edit can leave the count as it was. */
  readonly lastRewind: Rewind | null;
  /** Likewise. A redaction changes nothing else about the session. */
  readonly edits: number | null;
}

type Standing = Pick<Session, "turnCount" | "lastRewind" | "edits">;

function isRewoundSince(held: Transcript, { lastRewind }: Standing): boolean {
  return held.lastRewind?.rewoundAt !== lastRewind?.rewoundAt;
}

/** Whether the session shows a change that no event has brought. */
export function isBehind(held: Transcript | undefined, session: Standing): boolean {
  if (!held) return true;
  return (
    held.turnCount !== session.turnCount || held.edits !== session.edits || isRewoundSince(held, session)
  );
}

function wasRemoved({ id, createdAt }: Turn, rewind: Rewind | null): boolean {
  return !!rewind && id >= rewind.fromTurnId && createdAt <= rewind.rewoundAt;
}

function merge(held: readonly Turn[], arrived: readonly Turn[]): Turn[] {
  const byId = new Map(held.map((turn) => [turn.id, turn]));
  for (const turn of arrived) {
    // A redaction is final. Any other copy may be older than the one held.
    if (!byId.has(turn.id) || turn.redacted) byId.set(turn.id, turn);
  }
  return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** A field that the publisher did not select arrives as null. A whole turn always has `redacted`. */
function wholeTurnOf(event: TurnEvent | null): Turn | undefined {
  const turn = event?.turn;
  if (typeof turn?.redacted !== "boolean") return undefined;
  // Annotations are the only JSON of a turn that the console shows.
  if (mayBeDoubled(fromJson(turn.annotations as string | undefined))) return undefined;
  return turn.redacted || (turn.content ?? turn.toolCalls ?? turn.attachments ?? null) !== null
    ? turn
    : undefined;
}

/** Takes what can change on a stored turn. The rest may be missing from a partial event. */
function updated(held: Turn, { annotations, blocked }: Turn): Turn {
  const isSame = annotations === held.annotations && (held.blocked === true || !blocked);
  return isSame || held.redacted ? held : { ...held, annotations, blocked: blocked ?? held.blocked };
}

/** What a second append can change: an upload ends, or a turn that was set aside or withheld is let in after all. */
function standingOf({ attachments, superseded, withheld }: Turn): string {
  return JSON.stringify([attachments?.map(({ notKept }) => notKept) ?? [], !!superseded, !!withheld]);
}

/** `isStale` asks for the session to be read again. */
export function applyEvent(
  held: Transcript,
  event: TurnEvent | null,
): { next: Transcript; isStale: boolean } {
  const turn = wholeTurnOf(event);
  if (!turn || wasRemoved(turn, held.lastRewind)) return { next: held, isStale: true };

  const isBeforeLoaded = held.olderToken !== null && turn.id < (held.turns[0]?.id ?? "");
  const merged = isBeforeLoaded ? held.turns : merge(held.turns, [turn]);
  const turns = merged.map((each) => (event?.duplicate && each.id === turn.id ? updated(each, turn) : each));
  const turnCount = held.turnCount + turns.length - held.turns.length;
  // Two annotations of one turn can arrive in either order, so a read confirms the change.
  const isChanged = turns.some(
    (each, position) =>
      each !== merged[position] || (each.id === turn.id && standingOf(each) !== standingOf(turn)),
  );
  // These change other turns, with no event: a reply is blocked with its message, and a redaction takes with it
  // the recall tool's results, which may quote it.
  const changesOthers = turn.blocked === true || turn.redacted === true;
  const isStale = event?.turnCount !== turnCount || isChanged || changesOthers;
  return { next: { ...held, turns, turnCount }, isStale };
}

export function withOlder(held: Transcript, page: TurnPage): Transcript {
  return { ...held, turns: merge(page.items, held.turns), olderToken: page.nextToken };
}

/**
 * Reads one page, or all that is held again: a late turn or a redaction can be anywhere in it.
 * `session` must have been read first, so that a turn stored meanwhile shows as a difference.
 */
export async function readTranscript(
  held: Transcript | undefined,
  session: Standing,
  readPage: (nextToken: string | null) => Promise<TurnPage>,
): Promise<Transcript> {
  const { turnCount, lastRewind, edits } = session;
  const oldestHeld = held?.olderToken ? held.turns[0]?.id : undefined;
  const read: Turn[] = [];
  let olderToken: string | null = null;
  do {
    const page = await readPage(olderToken);
    read.push(...page.items);
    olderToken = page.nextToken;
  } while (held && olderToken && !read.some(({ id }) => id <= (oldestHeld ?? "")));

  const turns = merge([], read);
  const start = turns.findIndex(({ id }) => id === oldestHeld);
  // Stopping where the reader had got to keeps each read from loading one more page than the last.
  // After a rewind, that could leave almost nothing in view.
  if (held && start >= 0 && !isRewoundSince(held, session)) {
    return { turns: turns.slice(start), olderToken: held.olderToken, turnCount, lastRewind, edits };
  }
  return { turns, olderToken, turnCount, lastRewind, edits };
}
