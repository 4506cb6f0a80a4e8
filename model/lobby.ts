// The lobby is one item that tells waiting customers their place in the queue and how many agents
// are available. It is small enough that a poll reads it for half a unit. The handoffs function
// rewrites it after each change, and once a minute.

import type { Key, LobbyItem } from "./items.js";
import type { Optional } from "./values.js";

export const LOBBY_KEY: Key = { pk: "LOBBY", sk: "LOBBY" };

export const LAST_EXACT_POSITION = 100;

/** A figure this old has missed two scheduled rewrites, and is reported as unknown. */
const STALE_MS = 180000;

/**
 * The start of a rank (see handoff-rank.ts): its priority, its time, and enough of its id to settle
 * a tie.
 */
const PLACE_LENGTH = 22;

export function placeOf(rank: string): string {
  return rank.slice(0, PLACE_LENGTH);
}

/**
 * A figure that was never written is not stale: on a new stack, nobody is waiting and no agent has
 * signed in.
 */
function isStale(writtenAt: number | undefined, now: number): boolean {
  return now - (writtenAt ?? now) > STALE_MS;
}

/**
 * A handoff's position in the queue, from 1. Works even if the lobby does not list the handoff yet.
 */
export function positionIn(lobby: Optional<LobbyItem>, rank: string, now: number): number | undefined {
  if (isStale(lobby?.places_at, now)) return undefined;
  const own = placeOf(rank);
  return [...(lobby?.places ?? []), own].sort().indexOf(own) + 1;
}

export function agentsIn(lobby: Optional<LobbyItem>, now: number): number | undefined {
  return isStale(lobby?.agents_at, now) ? undefined : (lobby?.agents ?? 0);
}
