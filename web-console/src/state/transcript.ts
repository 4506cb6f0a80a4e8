// How reads and events make one transcript. Events can be lost, repeated, reordered or partial.

import type { Turn, TurnEvent, TurnPage } from "../../../model/api.js";

export interface Transcript {
  /** The newest turns, oldest first. */
  readonly turns: readonly Turn[];
  /** Leads to the turns before these. */
  readonly olderToken: string | null;
  /** What the session's `turnCount` should be, if no turn has been missed. */
  readonly turnCount: number;
}

function merge(held: readonly Turn[], arrived: readonly Turn[]): Turn[] {
  const byId = new Map(held.map((turn) => [turn.id, turn]));
  for (const turn of arrived) {
    // A redaction is final, and it is the only change that a turn can undergo.
    if (!byId.has(turn.id) || turn.redacted) byId.set(turn.id, turn);
  }
  return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** A field that the publisher did not select arrives as null. A whole turn always has `redacted`. */
function wholeTurnOf(event: TurnEvent | null): Turn | undefined {
  const turn = event?.turn;
  if (typeof turn?.redacted !== "boolean") return undefined;
  return turn.redacted || turn.content !== null || turn.toolCalls !== null ? turn : undefined;
}

/** `isStale` asks for the session to be read again. */
export function applyEvent(
  held: Transcript,
  event: TurnEvent | null,
): { next: Transcript; isStale: boolean } {
  const turn = wholeTurnOf(event);
  if (!turn) return { next: held, isStale: true };

  const isBeforeLoaded = held.olderToken !== null && turn.id < (held.turns[0]?.id ?? "");
  const turns = isBeforeLoaded ? held.turns : merge(held.turns, [turn]);
  const turnCount = held.turnCount + turns.length - held.turns.length;
  return { next: { ...held, turns, turnCount }, isStale: event?.turnCount !== turnCount };
}

export function withOlder(held: Transcript, page: TurnPage): Transcript {
  return { ...held, turns: merge(page.items, held.turns), olderToken: page.nextToken };
}

/**
 * Reads one page, or all that is held again: a late turn or a redaction can be anywhere in it.
 * `turnCount` must have been read first, so that a turn stored meanwhile shows as a difference.
 */
export async function readTranscript(
  held: Transcript | undefined,
  turnCount: number,
  readPage: (nextToken: string | null) => Promise<TurnPage>,
): Promise<Transcript> {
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
  if (held && start >= 0) return { turns: turns.slice(start), olderToken: held.olderToken, turnCount };
  return { turns, olderToken, turnCount };
}
