import { whyTokenIsOutdated, whyTokenIsRefused } from "../../model/customer-token.js";
import { ANOTHER_CUSTOMERS_SESSION, type Failure } from "../../model/errors.js";
import type { MetaItem, StoredMeta } from "../../model/items.js";
import { isLive, statusOf, whyNotLive } from "../../model/session.js";
import { callerOf, tokenOf } from "./caller.js";
import type { Common } from "./context.js";
import { fail, failIfUnavailable } from "./fail.js";
import type { Ownership } from "./input.js";
import { now } from "./values.js";

/** The META that was just read. If there is no live one, the request ends with the reason. */
export function requireLive(ctx: Common & { readonly result: StoredMeta | null }): MetaItem {
  failIfUnavailable(ctx);
  if (!isLive(ctx.result, now())) fail(whyNotLive(ctx.result));
  return ctx.result;
}

export function requireOwner(caller: Ownership, meta: MetaItem): void {
  const namesOwner = caller.asGuest || !!caller.customerId;
  if (namesOwner && meta.customer_id && meta.customer_id !== caller.customerId)
    fail(ANOTHER_CUSTOMERS_SESSION);
}

/**
 * Call before reading a session. Refuses a customer's token that has expired or is for another
 * session.
 */
export function requireReachable(ctx: Common, sessionId: string): void {
  const token = tokenOf(ctx);
  const failure = token ? whyTokenIsRefused(token, sessionId, now()) : undefined;
  if (failure) fail(failure);
}

function whyNotReadable(ctx: Common, meta: MetaItem): Failure | undefined {
  const token = tokenOf(ctx);
  if (token) return whyTokenIsRefused(token, meta.session_id, now()) ?? whyTokenIsOutdated(token, meta);
  if (callerOf(ctx).kind !== "agent" || statusOf(meta) !== "BOT") return undefined;
  return {
    type: "Unauthorized",
    message: "An agent can read a session only while it is handed off. Ask a supervisor.",
    info: { outcome: meta.handoff?.outcome ?? null },
  };
}

export function requireReadable(ctx: Common, meta: MetaItem): void {
  const failure = whyNotReadable(ctx, meta);
  if (failure) fail(failure);
}
