// What every step of a chat works with, and the requests that find or start its session.

import type { AppendTurnInput, Session } from "../../model/api.js";
import { ANOTHER_CUSTOMERS_SESSION } from "../../model/errors.js";
import type { AttachmentStore } from "../attachments/index.js";
import { isMemoryError, isSessionGone, MemoryError } from "../errors.js";
import type { SessionStart, Window } from "../exchange/types.js";
import type { CallOptions } from "../options.js";
import type { ContextCache } from "../outage/cache.js";
import type { Patience } from "../outage/job.js";
import type { WriteBehindQueue } from "../outage/queue.js";
import type { Redact } from "../mask.js";
import type { Metrics } from "./metrics.js";

/** What all the chats of a client share. */
export interface Services extends Patience {
  readonly cache: ContextCache;
  readonly queue: Pick<WriteBehindQueue, "send">;
  readonly metrics: Metrics;
  readonly files: Pick<AttachmentStore, "store" | "fetch">;
  readonly redact: Redact | undefined;
  readonly waitMs: number;
}

export interface Link extends Services {
  readonly session: SessionStart;
  readonly window: Window;
  /** Of the trace that the step belongs to. */
  readonly traceId?: string;
}

type Owned = Pick<AppendTurnInput, "sessionId" | "customerId" | "asGuest">;

/** Names a session, and whose it must be. */
export function owned({ sessionId, customerId }: Pick<Owned, "sessionId" | "customerId">): Owned {
  return { sessionId, ...(customerId ? { customerId } : { asGuest: true }) };
}

/** Traces `work`, gives it the caller's signal, and drops the cached context on learning that the session is gone. */
export function step<Result>(
  link: Link,
  name: "start" | "load" | "begin" | "save",
  { signal }: CallOptions,
  work: (link: Link) => Promise<Result>,
): Promise<Result> {
  const { sessionId } = link.session;
  return link.transport.traced(name, sessionId, name === "start" ? "META" : "TURN", async (active) => {
    try {
      return await work({ ...link, signal, traceId: link.traceId ?? active });
    } catch (error) {
      if (isSessionGone(error)) await link.cache.forgetSession(sessionId);
      throw error;
    }
  });
}

/** Makes a guest's session this customer's. Any other session that is not the chat's own is refused. */
export async function signIn({ transport, cache, session }: Link, deadline: AbortSignal): Promise<Session> {
  const { sessionId, customerId } = session;
  if (!customerId) throw new MemoryError(ANOTHER_CUSTOMERS_SESSION);
  const signedIn = await transport.once("updateSession", { sessionId, customerId }, deadline);
  await cache.forgetGuest(sessionId);
  return signedIn;
}

export async function findSession(link: Link, deadline: AbortSignal): Promise<Session> {
  const { sessionId, customerId = null } = link.session;
  const found = await link.transport.once("session", { sessionId }, deadline);
  return found.customerId === customerId ? found : signIn(link, deadline);
}

/** It is safe for a session that is live already. */
export function startSession(link: Link, deadline: AbortSignal, pageContext?: unknown): Promise<Session> {
  const start = { ...link.session, pageContext: pageContext ?? link.session.pageContext };
  return link.transport.once("startSession", start, deadline).catch((error: unknown) => {
    if (!isMemoryError(error, "SessionIdConflict")) throw error;
    return signIn(link, deadline);
  });
}
