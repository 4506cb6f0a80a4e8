import type { Key, PresenceItem } from "./items.js";
import { isExpired } from "./session.js";
import type { Optional } from "./values.js";

export const HEARTBEAT_MS = 30000;
/**
 * How long a heartbeat keeps an agent present. A browser runs a hidden tab's timers only once a
 * minute, and one lost heartbeat must not make the agent absent.
 */
export const PRESENCE_SECONDS = 120;

export const PRESENCE_PARTITION = "PRESENCE";

export function presenceKey(agentId: string): Key {
  return { pk: PRESENCE_PARTITION, sk: `AGENT#${agentId}` };
}

/** Whether the agent has a console open, even if they have chosen Away. */
export function isPresent(presence: Optional<PresenceItem>, now: number): presence is PresenceItem {
  return !!presence && !isExpired(presence, now);
}

export function isAvailable(presence: Optional<PresenceItem>, now: number): presence is PresenceItem {
  return isPresent(presence, now) && presence.available;
}
