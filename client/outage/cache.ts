// The last context of each session, in this process and optionally in Redis.
//
// A removal deletes the entry and leaves a mark with its time. The mark voids every copy loaded before then,
// which covers other processes' own copies, and an exchange that is still open. An unfinished erasure
// leaves a mark in the future, since a session that it will take can be loaded until then.

import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Session } from "../../model/api.js";
import { ANOTHER_CUSTOMERS_SESSION } from "../../model/errors.js";
import { MemoryError } from "../errors.js";
import type { Known, SessionStart } from "../exchange/types.js";
import { parseObject } from "../json.js";
import { wholeNumber } from "../whole-number.js";
import { type Entry, ENTRY_VERSION, merged, parseEntry } from "./entries.js";
import type { CacheOptions } from "./options.js";
import { RedisStore } from "./redis.js";

type Source = "process" | "redis";
type Found = Entry & { readonly source: Source };
type Owned = Pick<SessionStart, "sessionId" | "customerId">;

interface Look {
  /** Those that may be used, the last written first. */
  readonly copies: Found[];
  readonly forgottenAt: number;
  readonly hasRedisAnswered: boolean;
}

const MAX_TTL_SECONDS = 3600;

export class ContextCache {
  /** Holds JSON, which a caller cannot change and whose size is known. */
  readonly #local: LRUCache<string, { json: string; owned?: Owned }>;
  readonly #redis?: RedisStore;
  readonly #scope: string;
  readonly #ttlMs: number;

  constructor(
    scope: string,
    { ttlSeconds = 300, maxBytes = 16_000_000, redis, redisTimeoutMs = 250 }: CacheOptions = {},
  ) {
    this.#scope = scope;
    this.#ttlMs = wholeNumber("cache.ttlSeconds", ttlSeconds, MAX_TTL_SECONDS) * 1000;
    this.#local = new LRUCache({
      maxSize: wholeNumber("cache.maxBytes", maxBytes),
      sizeCalculation: ({ json }, key) => 2 * (json.length + key.length),
      ttlAutopurge: true,
    });
    this.#redis = redis && new RedisStore(redis, wholeNumber("cache.redisTimeoutMs", redisTimeoutMs));
  }

  /** Both copies together, since another process may have served the latest message. */
  async read(session: Owned): Promise<Found | undefined> {
    const [newest, older] = (await this.#look(session)).copies;
    if (newest && newest.customerId === session.customerId) {
      return { ...this.#withCopies(newest, older ? [older] : []), source: newest.source };
    }
    if (newest?.context.session?.customerId) throw new MemoryError(ANOTHER_CUSTOMERS_SESSION);
    return undefined;
  }

  /** Like `read`, for a caller that leaves it to the API to refuse another customer's session. */
  peek(session: Owned): Promise<Known | undefined> {
    return this.read(session).catch(() => undefined);
  }

  /** Merges `known` with the cached copies, and gives the result. A load from before a removal is not cached. */
  async write(session: Owned, known: Known): Promise<Known> {
    const { context, loadedAt, saved } = known;
    const { sessionId, customerId } = session;
    const sessionEnd = context.session ? Date.parse(context.session.expiresAt) : Infinity;
    const expiresAt = Math.min(loadedAt + this.#ttlMs, sessionEnd);
    const own: Entry = {
      v: ENTRY_VERSION,
      customerId,
      context,
      loadedAt,
      saved,
      writtenAt: Date.now(),
      expiresAt,
    };

    const { copies, forgottenAt, hasRedisAnswered } = await this.#look(session);
    const hasNewOwner = copies.some((copy) => copy.customerId !== customerId && copy.loadedAt > loadedAt);
    if (loadedAt <= forgottenAt || hasNewOwner) return known;
    const { source, ...entry } = this.#withCopies(own, copies) as Entry & { source?: Source };
    const ttl = entry.expiresAt - Date.now();
    if (ttl <= 0) return known;

    const json = JSON.stringify(entry);
    this.#local.set(this.#key("context", sessionId), { json, owned: { sessionId, customerId } }, { ttl });
    // If Redis did not answer, it may hold the mark of a removal that covers this text.
    if (hasRedisAnswered) await this.#share(session, entry, json, ttl);
    return entry;
  }

  /** Puts a session that has just been changed in its cached context, if there is one. */
  async refresh(session: Session): Promise<void> {
    const owned = { sessionId: session.sessionId, customerId: session.customerId ?? undefined };
    const [copy] = (await this.#look(owned)).copies.filter(
      ({ customerId }) => customerId === owned.customerId,
    );
    if (copy) await this.write(owned, { ...copy, context: { ...copy.context, session } });
  }

  async forgetSession(sessionId: string, isUnfinished = false): Promise<void> {
    const key = this.#key("context", sessionId);
    this.#local.delete(key);
    // In this order, a racing write either sees the mark or is deleted.
    await this.#mark("forgot-session", sessionId, isUnfinished);
    await this.#redis?.delete(key);
  }

  /** After a sign-in: what the guest said is the customer's now, and goes when the customer is erased. */
  forgetGuest(sessionId: string): Promise<void> {
    return this.#mark("forgot-guest", sessionId);
  }

  /** `sessionIds` are the customer's sessions as far as the API has named them. */
  async forgetCustomer(
    customerId: string,
    sessionIds: readonly string[],
    isUnfinished = false,
  ): Promise<void> {
    await this.#mark("forgot-customer", customerId, isUnfinished);
    const own = [...this.#local.values()].flatMap(({ owned }) =>
      owned?.customerId === customerId ? [owned.sessionId] : [],
    );
    const all = new Set([...sessionIds, ...own, ...(await this.#listedUnder(customerId))]);
    await Promise.all([...all].map((sessionId) => this.forgetSession(sessionId)));
    await this.#redis?.delete(this.#key("sessions", customerId));
  }

  async #share(session: Owned, entry: Entry, json: string, ttlMs: number): Promise<void> {
    const { sessionId, customerId } = session;
    const key = this.#key("context", sessionId);
    // The customer's erasure may not name this session: the call can fail, or look before the session starts.
    if (customerId) await this.#listUnder(customerId, sessionId);
    await this.#redis?.set(key, Math.ceil(ttlMs / 1000), json);
    // A removal since the marks were read may have deleted the entry just before it was written.
    const marks = await this.#redis?.get(this.#marksOf(session));
    if (!marks || entry.loadedAt <= latestOf(marks)) await this.#redis?.delete(key);
  }

  async #look(session: Owned): Promise<Look> {
    const keys = [this.#key("context", session.sessionId), ...this.#marksOf(session)];
    const fromRedis = await this.#redis?.get(keys);
    const [shared, ...sharedMarks] = fromRedis ?? [];
    const [own, ...ownMarks] = keys.map((key) => this.#local.get(key)?.json);
    const forgottenAt = latestOf([...ownMarks, ...sharedMarks]);
    const copies = [foundIn("process", own), foundIn("redis", shared)]
      .flat()
      .filter(({ loadedAt, expiresAt }) => loadedAt > forgottenAt && expiresAt > Date.now())
      .sort((a, b) => b.writtenAt - a.writtenAt);
    return { copies, forgottenAt, hasRedisAnswered: fromRedis !== undefined };
  }

  #withCopies(entry: Entry, copies: Entry[]): Entry {
    return copies
      .filter(({ customerId }) => customerId === entry.customerId)
      .reduce((sum, copy) => merged(sum, copy, this.#ttlMs, Date.now()), entry);
  }

  #marksOf({ sessionId, customerId }: Owned): string[] {
    const ofOwner = customerId
      ? this.#key("forgot-customer", customerId)
      : this.#key("forgot-guest", sessionId);
    return [this.#key("forgot-session", sessionId), ofOwner];
  }

  async #mark(kind: string, id: string, isUnfinished = false): Promise<void> {
    const key = this.#key(kind, id);
    const time = String(Date.now() + (isUnfinished ? MAX_TTL_SECONDS * 1000 : 0));
    this.#local.set(key, { json: time }, { ttl: this.#ttlMs });
    await this.#redis?.insist(key, MAX_TTL_SECONDS, time);
  }

  async #listedUnder(customerId: string): Promise<string[]> {
    const [json] = (await this.#redis?.get([this.#key("sessions", customerId)])) ?? [];
    return (parseObject(json ?? "")?.sessionIds ?? []) as string[];
  }

  async #listUnder(customerId: string, sessionId: string): Promise<void> {
    const sessionIds = [...new Set([...(await this.#listedUnder(customerId)), sessionId])];
    const json = JSON.stringify({ v: 1, sessionIds });
    await this.#redis?.set(this.#key("sessions", customerId), this.#ttlMs / 1000, json);
  }

  #key(kind: string, id: string): string {
    return `manga-memory:${kind}:${createHash("sha256").update(`${this.#scope} ${id}`).digest("base64url")}`;
  }
}

function latestOf(marks: (string | null | undefined)[]): number {
  return Math.max(0, ...marks.map((mark) => Number(mark ?? 0)));
}

function foundIn(source: Source, json: string | null | undefined): Found[] {
  const entry = parseEntry(json);
  return entry ? [{ ...entry, source }] : [];
}
