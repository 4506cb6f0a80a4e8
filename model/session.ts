import type { SessionStatus, Tier } from "./api.js";
import { type Failure, SESSION_EXPIRED, SESSION_NOT_FOUND } from "./errors.js";
import type { Key, MetaItem, StoredMeta } from "./items.js";
import { generationOf, isOfKind } from "./keys.js";

/**
 * META's `recent` starts at its full length, so that one update can always append a tail and drop
 * the oldest.
 */
export const NO_RECENT_TURNS = ["", "", "", "", "", "", "", "", "", "", "", "", "", "", "", ""];

/** DynamoDB deletes expired items days late, so every read asks this. */
export function isExpired(item: { readonly ttl: number }, now: number): boolean {
  return item.ttl * 1000 <= now;
}

/**
 * The `ttl` of every item but META: the latest that the session can expire, so that DynamoDB
 * deletes nothing from a session that a handoff has extended.
 */
export function itemTtl(meta: MetaItem): number {
  return meta.grace?.latest_ttl ?? meta.ttl;
}

export function isLive(meta: StoredMeta | null | undefined, now: number): meta is MetaItem {
  return !!meta && !meta.erased_at && !isExpired(meta, now);
}

/**
 * Whether an item is from before a clear, or from an earlier session with the same id. A handoff's
 * record outlasts a clear.
 */
export function isLeftOver(item: Key, meta: MetaItem): boolean {
  return generationOf(item) < (isOfKind(item, "handoff") ? meta.created_at : meta.generation);
}

export function whyNotLive(meta: StoredMeta | null | undefined): Failure {
  return meta && !meta.erased_at ? SESSION_EXPIRED : SESSION_NOT_FOUND;
}

/** Above the stored one even if a clock has gone back. */
export function nextGeneration(stored: StoredMeta | null | undefined, now: number): number {
  return stored ? Math.max(now, stored.generation + 1) : now;
}

export function statusOf(meta: MetaItem): SessionStatus {
  const status = meta.handoff?.status;
  return status === "WAITING" || status === "CLAIMED" ? status : "BOT";
}

export function defaultTier(customerId: string | undefined): Tier {
  return customerId ? "STANDARD" : "GUEST";
}
