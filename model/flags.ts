// Flags bring a session to a supervisor's notice. They hold no message text.

import type { FlagsItem } from "./items.js";

export function isLowRating(rating: number): boolean {
  return rating <= 2;
}

export function awaitsReview(item: Pick<FlagsItem, "flags" | "reviewed_through">): boolean {
  return [...item.flags].some((flag) => flag.at > (item.reviewed_through ?? 0));
}
