// The keys of the index that lists sessions by when they started.

import { digits } from "./digits.js";

/**
 * Each list is spread over this many keys. At 278 new sessions a second, and as many that TTL deletes, a key takes
 * 139 of a partition's 1,000 writes. Stored items name their key, so this number may never fall.
 */
export const LIST_SHARDS = 4;

/** `S` holds every session's META, and `F` the flags that await a review. */
export type List = "S" | "F";

/** Sessions that start in the same millisecond share a key, so merging the keys never has a tie to break. */
export function listKey(list: List, startedAt: number): string {
  return `${list}${digits(startedAt % LIST_SHARDS)}`;
}
