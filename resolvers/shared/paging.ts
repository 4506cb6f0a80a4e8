import type { QueryResult } from "./dynamodb.js";

/**
 * The item that the next page starts after, or undefined if this page is the last. `wanted` is the
 * query's items after filtering, and `page` is those of them that are returned.
 */
export function lastLookedAt<Item>(read: QueryResult<Item>, wanted: Item[], page: Item[]): Item | undefined {
  if (wanted.length > page.length) return page[page.length - 1];
  return read.nextToken ? read.items[read.items.length - 1] : undefined;
}
