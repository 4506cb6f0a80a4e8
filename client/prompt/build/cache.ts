// Where a prompt asks its provider to cache it.

import { ArgumentError } from "../../errors.js";
import type { Accepts } from "../accepts.js";
import { fieldsIn } from "../parts.js";
import type { CacheOptions } from "../types.js";

/** The most that a request may hold, the caller's own included. */
const MAX_MARKERS = 4;

export interface Markers {
  /** The positions of the messages that end with one. */
  readonly messages: readonly number[];
  readonly system: boolean;
  /** To spread into a marker. */
  readonly life: { readonly ttl?: "1h" };
}

interface Request<Message> {
  readonly messages: readonly Message[];
  readonly takesMarker: (message: Message) => boolean;
  /** The caller's own markers. */
  readonly inTools?: readonly unknown[];
  readonly inSystem: readonly unknown[];
}

/**
 * Places up to three markers. The one at the end writes the cache for the next call. The one where the last call's
 * prompt ended reads it, since a provider looks back only about 20 blocks. The one after the instructions still hits
 * when the summary changes, and in other sessions.
 */
export function placeMarkers<Message extends { readonly role: string }>(
  { messages, takesMarker, inTools = [], inSystem }: Request<Message>,
  accepts: Accepts,
  cache: CacheOptions["cache"] = accepts.cache !== "unknown",
): Markers {
  if (![true, false, "1h"].includes(cache)) throw new ArgumentError('cache must be true, false or "1h".');
  const own = [...inTools, ...inSystem];
  const room = cache ? Math.max(0, MAX_MARKERS - own.length) : 0;
  const lastBefore = (end: number): number =>
    messages.findLastIndex((message, at) => at < end && takesMarker(message));
  const ends = [messages.length, messages.findLastIndex(({ role }) => role === "assistant")];
  const wanted = [...new Set(ends.map(lastBefore))].filter((at) => at >= 0);
  // A marker for an hour may not follow one for five minutes.
  const isLong =
    cache === "1h" && accepts.cache !== "5m" && own.every((marker) => fieldsIn(marker).ttl === "1h");
  return {
    messages: wanted.slice(0, room),
    system: room > wanted.length && inSystem.length === 0,
    life: isLong ? { ttl: "1h" } : {},
  };
}

/** The markers that blocks hold under `key`. */
export function markersIn(blocks: readonly unknown[] | undefined, key: string): unknown[] {
  return (blocks ?? []).flatMap((block) => fieldsIn(block)[key] ?? []);
}
