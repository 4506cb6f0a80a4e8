// The last context of each session, in this process and optionally in Redis. It is read only in an outage.

import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Subject } from "../../model/erasure.js";
import { ANOTHER_CUSTOMERS_SESSION } from "../../model/errors.js";
import type { ChatContext, SessionStart } from "../chat/types.js";
import { MemoryError } from "../errors.js";
import { parseObject } from "../json.js";
import { wholeNumber } from "../whole-number.js";
import { type RedisClient, RedisStore } from "./redis.js";

export interface CacheOptions {
  /**
   * How long after its load a context may be used, up to 3600.
   * @default 300
   */
  readonly ttlSeconds?: number;
  /**
   * The most that this process keeps.
   * @default 16 MB
   */
  readonly maxBytes?: number;
  /** Shares contexts between processes. */
  readonly redis?: RedisClient;
  /** @default 250 */
  readonly redisTimeoutMs?: number;
}

export interface Snapshot {
  readonly context: ChatContext;
  /** When its load began. Adding turns does not renew it, so erased text cannot be kept alive. */
  readonly loadedAt: number;
}

interface Entry extends Snapshot {
  readonly v: typeof VERSION;
  readonly customerId?: string;
  readonly writtenAt: number;
  readonly expiresAt: number;
}

type Found = Entry & { readonly source: "process" | "redis" };

const VERSION = 1;
const MAX_TTL_SECONDS = 3600;

function parse(json: string | null | undefined, source: Found["source"]): Found[] {
  const entry = json ? parseObject(json) : undefined;
  return entry?.v === VERSION ? [{ ...(entry as unknown as Entry), source }] : [];
}

export class ContextCache {
  /** Holds JSON, which a caller cannot change and whose size is known. */
  private readonly local: LRUCache<string, { json: string; customerId?: string }>;
  private readonly redis?: RedisStore;
  private readonly ttlMs: number;

  constructor(
    private readonly scope: string,
    { ttlSeconds = 300, maxBytes = 16_000_000, redis, redisTimeoutMs = 250 }: CacheOptions = {},
  ) {
    this.ttlMs = wholeNumber("cache.ttlSeconds", ttlSeconds, MAX_TTL_SECONDS) * 1000;
    this.local = new LRUCache({
      maxSize: wholeNumber("cache.maxBytes", maxBytes),
      sizeCalculation: ({ json }, key) => 2 * (json.length + key.length),
      ttlAutopurge: true,
    });
    this.redis = redis && new RedisStore(redis, wholeNumber("cache.redisTimeoutMs", redisTimeoutMs));
  }

  /** The newer of the two copies, since another process may have served the latest message. */
  async read({ sessionId, customerId }: SessionStart): Promise<Found | undefined> {
    const keys = [this.key("context", sessionId), this.key("forgot-session", sessionId)];
    if (customerId) keys.push(this.key("forgot-customer", customerId));
    const [shared, ...sharedMarks] = (await this.redis?.get(keys)) ?? [];
    const [own, ...ownMarks] = keys.map((key) => this.local.get(key)?.json);
    const forgottenAt = Math.max(...[...ownMarks, ...sharedMarks].map((mark) => Number(mark ?? 0)));

    const [newest] = [...parse(own, "process"), ...parse(shared, "redis")]
      .filter(({ loadedAt, expiresAt }) => loadedAt > forgottenAt && expiresAt > Date.now())
      .sort((a, b) => b.writtenAt - a.writtenAt);
    if (newest?.customerId === customerId) return newest;
    if (newest?.context.session?.customerId) throw new MemoryError(ANOTHER_CUSTOMERS_SESSION);
    return undefined;
  }

  async write({ sessionId, customerId }: SessionStart, { context, loadedAt }: Snapshot): Promise<void> {
    const sessionEnd = context.session ? Date.parse(context.session.expiresAt) : Infinity;
    const expiresAt = Math.min(loadedAt + this.ttlMs, sessionEnd);
    const entry: Entry = { v: VERSION, customerId, context, loadedAt, writtenAt: Date.now(), expiresAt };
    const ttl = expiresAt - entry.writtenAt;
    if (ttl <= 0) return;
    const key = this.key("context", sessionId);
    const json = JSON.stringify(entry);
    this.local.set(key, { json, customerId }, { ttl });
    await this.redis?.set(key, Math.ceil(ttl / 1000), json);
  }

  /** Leaves a mark too, which voids the copies in other processes and any that is written back late. */
  async forget({ kind, id }: Subject): Promise<void> {
    const entryKey = kind === "session" ? this.key("context", id) : undefined;
    const keys = entryKey
      ? [entryKey]
      : [...this.local].filter(([, kept]) => kept.customerId === id).map(([key]) => key);
    for (const key of keys) this.local.delete(key);
    const mark = { key: this.key(`forgot-${kind}`, id), seconds: MAX_TTL_SECONDS, value: String(Date.now()) };
    this.local.set(mark.key, { json: mark.value }, { ttl: this.ttlMs });
    await this.redis?.forget(mark, entryKey);
  }

  private key(kind: string, id: string): string {
    return `manga-memory:${kind}:${createHash("sha256").update(`${this.scope} ${id}`).digest("base64url")}`;
  }
}
