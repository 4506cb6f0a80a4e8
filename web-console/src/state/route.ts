// The open conversation is in the address, so that a reload, the Back button and a shared link all work.

export const REVIEW_LISTS = ["flagged", "all"] as const;
export type ReviewList = (typeof REVIEW_LISTS)[number];

/** With `review`, it leads to that list, or to the session as opened from there. */
export function linkTo(sessionId: string | undefined, review?: ReviewList): string {
  const parts = { ...(review && { review }), ...(sessionId !== undefined && { session: sessionId }) };
  return `#${new URLSearchParams(parts).toString()}`;
}

export function openSession(sessionId: string | undefined, review?: ReviewList): void {
  location.hash = linkTo(sessionId, review);
}

export function routedReview(): ReviewList | undefined {
  const named = new URLSearchParams(location.hash.slice(1)).get("review");
  return REVIEW_LISTS.find((list) => list === named);
}

export function routedSession(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get("session") ?? undefined;
}

export const CLOSED_LINK = "#closed";

export function isClosedRouted(): boolean {
  return location.hash === CLOSED_LINK;
}
