// The lobby is what every customer's poll needs to know of the queue and of the team: one item, small enough to
// cost half a read unit. The handoffs function rewrites it after each change, and once a minute.

import type { Key, LobbyItem } from "./items.js";
import type { Optional } from "./values.js";

export const LOBBY_KEY: Key = { pk: "LOBBY", sk: "LOBBY" };

export const LAST_EXACT_POSITION = 100;

/** The schedule has then missed two runs, and nobody can say that the figure still holds. */
const STALE_MS = 180000;

/** A rank's priority and time, and enough of its id to settle a tie. */
const PLACE_LENGTH = 22;

export function placeOf(rank: string): string {
  return rank.slice(0, PLACE_LENGTH);
}

/** A figure that was never written is that of a new stack, where nobody waits and nobody has signed in. */
function isStale(writtenAt: number | undefined, now: number): boolean {
  return now - (writtenAt ?? now) > STALE_MS;
}

/** It does not need the customer's own place to be in the lobby yet. */
export function positionIn(lobby: Optional<LobbyItem>, rank: string, now: number): number | undefined {
  if (isStale(lobby?.places_at, now)) return undefined;
  const own = placeOf(rank);
  return [...(lobby?.places ?? []), own].sort().indexOf(own) + 1;
}

export function agentsIn(lobby: Optional<LobbyItem>, now: number): number | undefined {
  return isStale(lobby?.agents_at, now) ? undefined : (lobby?.agents ?? 0);
}
