import type { Key, PresenceItem } from "../../model/items.js";

export interface Heartbeat {
  readonly heartbeat: Omit<PresenceItem, keyof Key>;
}

export interface LastHeartbeat {
  readonly wasAvailable: boolean;
}
