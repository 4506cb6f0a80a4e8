// Reads the sessions that started in a period. Memory holds only one page of the list, one whole
// session, and the first part of a few more.

import { isSessionGone } from "../../client/errors.js";
import type { MemoryClient, SessionExport } from "../../client/index.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";

export interface Period {
  readonly since?: string;
  readonly until?: string;
}

const SESSIONS_AT_ONCE = 8;

/**
 * Requests a session's first part now, and gives a function that reads all of it. A session comes
 * whole, or not at all if it was erased or purged before its last part was read.
 */
function startReading(memory: MemoryClient, sessionId: string): () => Promise<SessionExport[]> {
  const parts = memory.exportSession({ sessionId });
  const first = parts.next();
  // Avoids an unhandled rejection. The failure is thrown later, when this session is read.
  first.catch(() => undefined);
  return async () => {
    const whole: SessionExport[] = [];
    try {
      for (let part = await first; !part.done; part = await parts.next()) whole.push(part.value);
      return whole;
    } catch (error) {
      if (isSessionGone(error)) return [];
      throw error;
    }
  };
}

export async function* itemsStartedIn(
  memory: MemoryClient,
  { since, until }: Period,
): AsyncGenerator<SessionExport> {
  const ahead: ReturnType<typeof startReading>[] = [];
  for await (const { sessionId } of memory.sessions({ since, until, limit: MAX_PAGE_SIZE })) {
    ahead.push(startReading(memory, sessionId));
    if (ahead.length === SESSIONS_AT_ONCE) yield* (await ahead.shift()?.()) ?? [];
  }
  for (const read of ahead) yield* await read();
}
