import { digits } from "../../model/digits.js";
import type { HandoffState } from "../../model/items.js";
import { MAX_PRIORITY } from "../../model/limits.js";
import { sortableTime } from "../../model/turn-id.js";

export const RANK_PATTERN = "[0-9]_[0-9]{13}_[0-9a-f-]{36}";

/** A handoff's place in line: by priority, then by age. The id makes it unique, and so a page token. */
export function rankOf(handoff: HandoffState): string {
  return `${digits(MAX_PRIORITY - handoff.priority)}_${sortableTime(handoff.requested_at)}_${handoff.id}`;
}
