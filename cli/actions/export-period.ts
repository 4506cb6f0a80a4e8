// Reads the sessions that started in a period. Memory holds only one page of the list, and the
// first part of a few sessions.

import { isSessionGone } from "../../client/errors.js";
import type { MemoryClient, SessionExport } from "../../client/index.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";

export interface Period {
  readonly since?: string;
  readonly until?: string;
}

const SESSIONS_AT_ONCE = 8;

/**
 * Requests a session's first part now, and gives a function that reads all of it. That yields
 * nothing if the session was erased or purged after it was listed.
 */
function startReading(memory: MemoryClient, sessionId: string): () => AsyncGenerator<SessionExport> {
  const parts = memory.exportSession({ sessionId });
  const first = parts.next().catch((error: unknown) => {
    if (!isSessionGone(error)) throw error;
  });
  // Avoids an unhandled rejection. The failure is thrown later, when this session is read.
  first.catch(() => undefined);
  return async function* () {
    const part = (await first)?.value;
    if (part) yield part;
    yield* parts;
  };
}

export async function* itemsStartedIn(
  memory: MemoryClient,
  { since, until }: Period,
): AsyncGenerator<SessionExport> {
  const ahead: ReturnType<typeof startReading>[] = [];
  for await (const { sessionId } of memory.sessions({ since, until, limit: MAX_PAGE_SIZE })) {
    ahead.push(startReading(memory, sessionId));
    if (ahead.length === SESSIONS_AT_ONCE) yield* ahead.shift()?.() ?? [];
  }
  for (const read of ahead) yield* read();
}
