// A customer's token reads one session, as it was when the token was made. AppSync caches the authorizer's answer,
// so the authorizer checks only the signature, and each resolver checks the rest against META.

import { ANOTHER_CUSTOMERS_SESSION, type Failure, SESSION_EXPIRED } from "./errors.js";
import type { MetaItem } from "./items.js";

export const TOKEN_SECONDS = 3600;
/** The digit is the format's version. */
export const TOKEN_PREFIX = "mmc1_";
/** AppSync refuses a token that does not match, without calling the authorizer. */
export const TOKEN_PATTERN = `^${TOKEN_PREFIX}[A-Za-z0-9_.-]+$`;

/** How many `publishChange` fields share a request. */
export const SIGNALS_AT_ONCE = 25;

/** The setting CUSTOMER_CHAT. Only the home Region has the stream that signals changes, so the others are `polled`. */
export type CustomerChat = "off" | "live" | "polled";

export interface TokenScope {
  readonly sessionId: string;
  /** Tells the session from a later one with the same id. */
  readonly createdAt: number;
  /** A session's owner changes only when a guest signs in, so the token need not name the customer. */
  readonly isGuest: boolean;
}

export interface TokenClaims extends TokenScope {
  /** In epoch milliseconds. */
  readonly expiresAt: number;
}

export function scopeOf(meta: MetaItem): TokenScope {
  return { sessionId: meta.session_id, createdAt: meta.created_at, isGuest: !meta.customer_id };
}

/**
 * Checked before the session is read, so that a token cannot even find out whether another session
 * exists.
 */
export function whyTokenIsRefused(claims: TokenClaims, sessionId: string, now: number): Failure | undefined {
  if (claims.expiresAt <= now)
    return { type: "Unauthorized", message: "The token has expired. Get a new one." };
  if (claims.sessionId !== sessionId)
    return { type: "Unauthorized", message: "The token is for another session." };
  return undefined;
}

export function whyTokenIsOutdated(scope: TokenScope, meta: MetaItem): Failure | undefined {
  const current = scopeOf(meta);
  if (current.createdAt !== scope.createdAt) return SESSION_EXPIRED;
  return current.isGuest === scope.isGuest ? undefined : ANOTHER_CUSTOMERS_SESSION;
}
