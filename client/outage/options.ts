import type { RedisClient } from "./redis.js";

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
