// Stores the turns of one queued message through the API, starting their session if the outage kept that from happening.

import { Transport } from "../../client/api/transport.js";
import { deliver } from "../../client/chat/deliver.js";
import { within } from "../../client/deadline.js";
import { isMemoryError } from "../../client/errors.js";
import type { Parcel } from "../../client/outage/queue.js";
import type { Reason } from "../../model/errors.js";
import { REPLAY_ATTEMPT_MS } from "../../model/replay.js";
import { defaultTier } from "../../model/session.js";
import { lastErasedAt } from "../privacy/erasure/history.js";
import { eraseWithCustomer } from "../privacy/erasure/sign-in.js";
import { setting } from "../shared/settings.js";

export type Outcome = "stored" | "erased" | "cleared" | "rewound" | "redacted" | "superseded" | "expired";

const DROPPED: Partial<Record<Reason, Outcome>> = {
  CLEARED: "cleared",
  REWOUND: "rewound",
  REDACTED: "redacted",
  ANOTHER_ANSWER: "superseded",
};
const MS_PER_TURN = 150;

// The queue does the patient retrying.
const transport = new Transport({
  outputs: { graphqlUrl: setting("GRAPHQL_URL") },
  maxAttempts: 2,
  timeoutMs: REPLAY_ATTEMPT_MS,
});

/**
 * Whether the session or its customer has been erased since `since`. If only the customer was, the
 * table may still hold the session as a guest's, so this starts its erasure too.
 */
async function wasErased({ session }: Parcel, since: number): Promise<boolean> {
  const { sessionId, customerId } = session;
  const [sessionErasedAt, customerErasedAt] = await Promise.all([
    lastErasedAt({ kind: "session", id: sessionId }),
    customerId ? lastErasedAt({ kind: "customer", id: customerId }) : 0,
  ]);
  if (sessionErasedAt >= since) return true;
  if (!customerId || customerErasedAt < since) return false;
  await eraseWithCustomer(sessionId, customerId, customerErasedAt);
  return true;
}

/**
 * Past `expiresAt`, asks the API, since a handoff may have extended the session. A session that
 * started after `expiresAt` is a new one with the same id.
 */
async function hasExpired({ session: { sessionId }, expiresAt }: Parcel): Promise<boolean> {
  if (!expiresAt || Date.parse(expiresAt) > Date.now()) return false;
  try {
    const { createdAt } = await transport.call("session", { sessionId });
    return Date.parse(createdAt) >= Date.parse(expiresAt);
  } catch (error) {
    if (isMemoryError(error, "SessionExpired", "SessionNotFound")) return true;
    throw error;
  }
}

/** Counted from when the session should have started, so that an outage does not extend it. */
function secondsLeft({ session, expiresAt }: Parcel, since: number): number {
  const retention = Number(setting(`RETENTION_SECONDS_${session.tier ?? defaultTier(session.customerId)}`));
  const end = expiresAt ? Date.parse(expiresAt) : since + (session.ttlSeconds ?? retention) * 1000;
  return Math.min(retention, Math.ceil((end - Date.now()) / 1000));
}

async function append({ session, earlier, turns }: Parcel): Promise<Outcome> {
  const all = [...earlier, ...turns];
  const { outage, refusal } = await within(
    REPLAY_ATTEMPT_MS + all.length * MS_PER_TURN,
    undefined,
    (deadline) => deliver({ transport, session, deadline, isDated: true }, all),
  );
  const error = outage ?? refusal;
  if (error) throw error;
  return "stored";
}

/**
 * Whether to start the session and try again: it does not exist yet, is still a guest's, or its id
 * names an expired one.
 */
function needsStart({ expiresAt }: Parcel, error: unknown): boolean {
  // No `expiresAt` means that the client never loaded the session. With the API up, it would have
  // started a new one under this id.
  if (isMemoryError(error, "SessionExpired")) return expiresAt === undefined;
  return isMemoryError(error, "SessionNotFound", "SessionIdConflict");
}

async function startAndAppend(message: Parcel, since: number): Promise<Outcome> {
  const { session, earlier, turns } = message;
  const { sessionId, customerId } = session;
  const ttlSeconds = secondsLeft(message, since);
  if (ttlSeconds < 1) return "expired";
  const pageContext = (earlier[0] ?? turns[0])?.pageContext ?? session.pageContext;
  await transport
    .call("startSession", { ...session, pageContext, ttlSeconds })
    .catch(async (error: unknown) => {
      if (!isMemoryError(error, "SessionIdConflict")) throw error;
      if (customerId) await transport.call("updateSession", { sessionId, customerId });
    });

  // An erasure that came after the first check found no session to erase. Its sweep will remove the
  // one just started, but only after this function has ended, and the text must not be stored
  // meanwhile.
  return (await wasErased(message, since)) ? "erased" : append(message);
}

function reasonToDrop(error: unknown): Outcome {
  if (!isMemoryError(error)) throw error;
  // Only a tombstone refuses a session's start as not found.
  if (error.errorType === "SessionNotFound") return "erased";
  if (error.errorType === "SessionExpired") return "expired";
  const outcome = error.reason && DROPPED[error.reason];
  if (outcome) return outcome;
  throw error;
}

/**
 * `queuedAt` is by SQS's clock, so that a client whose clock is fast cannot date a turn after an
 * erasure.
 */
export async function replay(message: Parcel, queuedAt: number): Promise<Outcome> {
  const since = Math.min(Date.parse(message.begunAt), queuedAt);
  if (await hasExpired(message)) return "expired";
  if (await wasErased(message, since)) return "erased";
  return append(message)
    .catch((error: unknown) => {
      if (!needsStart(message, error)) throw error;
      return startAndAppend(message, since);
    })
    .catch(reasonToDrop);
}
