import type { MetaItem } from "./items.js";

/**
 * How many redactions, blocks and rewinds a session has had, or had when a summary was written. The stored
 * attribute is named after the first of those alone.
 */
export function removalsOf(item: Pick<MetaItem, "redactions">): number {
  return item.redactions ?? 0;
}
