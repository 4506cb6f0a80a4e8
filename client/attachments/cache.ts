import { LRUCache } from "lru-cache";

/** Another process's removal is not heard of here, so a file that nothing asks for is let go. */
const IDLE_MS = 15 * 60_000;

export interface FileOwner {
  readonly sessionId: string;
  /** This or `asGuest` refuses another customer's session. */
  readonly customerId?: string | null;
  readonly asGuest?: boolean | null;
}

interface Entry {
  readonly sessionId: string;
  readonly bytes: Uint8Array;
}

/** With the owner, so that a chat never gets from here what the API would refuse it. */
export function keyOf({ sessionId, customerId, asGuest }: FileOwner, fileId: string): string {
  return JSON.stringify([sessionId, customerId ?? !!asGuest, fileId]);
}

/** The files that were used last, up to a number of bytes. */
export class FileCache {
  readonly #entries: LRUCache<string, Entry>;
  #removals = 0;

  constructor(maxBytes: number) {
    this.#entries = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ bytes }) => Math.max(1, bytes.byteLength),
      ttl: IDLE_MS,
      ttlAutopurge: true,
      updateAgeOnGet: true,
    });
  }

  read(owner: FileOwner, fileId: string): Uint8Array | undefined {
    return this.#entries.get(keyOf(owner, fileId))?.bytes;
  }

  /** Call it before a transfer, and its result afterwards. That caches nothing if a removal came in between. */
  writer(owner: FileOwner): (fileId: string, bytes: Uint8Array) => void {
    const removals = this.#removals;
    return (fileId, bytes) => {
      if (removals === this.#removals)
        this.#entries.set(keyOf(owner, fileId), { sessionId: owner.sessionId, bytes });
    };
  }

  /** Without a session, forgets every file. */
  forget(sessionId?: string): void {
    this.#removals += 1;
    for (const [key, entry] of [...this.#entries.entries()]) {
      if (entry.sessionId === (sessionId ?? entry.sessionId)) this.#entries.delete(key);
    }
  }
}
