// Keeps the caches from serving what a client's own API calls have removed or replaced.

import type { Erasure, Session } from "../../model/api.js";
import type { IamField } from "../../model/operations.js";
import type { FieldCall } from "../api/wire.js";
import { isMemoryError, isSessionGone } from "../errors.js";
import { isRecord } from "../json.js";
import type { ContextCache } from "./cache.js";

const SESSION_REMOVALS: IamField[] = [
  "eraseSession",
  "clearSession",
  "redactTurn",
  "redactSession",
  "blockTurns",
  "rewindSession",
];

/** An erasure that goes on in the background, and so also removes what is loaded or started meanwhile. */
function isUnfinishedErasure(outcome: unknown): boolean {
  return (
    isMemoryError(outcome, "Unavailable") ||
    (!(outcome instanceof Error) && isRecord(outcome) && outcome.status !== "COMPLETE")
  );
}

/** `outcome` is the call's result or its error. A removal that failed may still have happened. */
export async function keepUp(
  cache: ContextCache,
  { field, args }: FieldCall,
  outcome: unknown,
): Promise<void> {
  const { sessionId, customerId } = args as { sessionId?: string; customerId?: string };
  if (field === "eraseCustomer" && customerId) {
    const sessionIds = (outcome as Partial<Erasure> | undefined)?.sessionIds ?? [];
    await cache.forgetCustomer(customerId, sessionIds, isUnfinishedErasure(outcome));
  }
  if (!sessionId) return;
  if (SESSION_REMOVALS.includes(field) || isSessionGone(outcome))
    await cache.forgetSession(sessionId, field === "eraseSession" && isUnfinishedErasure(outcome));
  if (field !== "updateSession") return;
  if (customerId) await cache.forgetGuest(sessionId);
  if (isRecord(outcome) && outcome.sessionId === sessionId) await cache.refresh(outcome as Session);
}
