// Where a prompt asks its provider to cache it.

/** The most that a request may hold, the caller's own included. */
const MAX_MARKERS = 4;

export interface Markers {
  /** The positions of the messages that end with one. */
  readonly messages: readonly number[];
  readonly system: boolean;
}

/**
 * One at the end, for the next call. One where the last call's prompt ended, because a provider looks back only
 * about 20 blocks for it. One after the instructions, which outlives a step and serves every session.
 */
export function placeMarkers(messages: readonly { readonly role: string }[], taken: number): Markers {
  const lastCallEnd = messages.findLastIndex(({ role }) => role === "assistant") - 1;
  const wanted = [messages.length - 1, lastCallEnd].filter((position) => position >= 0);
  const room = Math.max(0, MAX_MARKERS - taken);
  return { messages: wanted.slice(0, room), system: room > wanted.length };
}

export const NO_MARKERS: Markers = { messages: [], system: false };
