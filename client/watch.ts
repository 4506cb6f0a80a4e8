// Follows a session. An event only says when to read: it can be lost, repeated, reordered or partial.

import type { Rewind, Session, Turn, TurnEvent, TurnPage } from "../model/api.js";
import { ANOTHER_CUSTOMERS_SESSION, SESSION_EXPIRED } from "../model/errors.js";
import { MAX_PAGE_SIZE } from "../model/limits.js";
import { listen, reconnecting, STILL_CONNECTED, SUBSCRIBED } from "./api/realtime.js";
import type { Transport } from "./api/transport.js";
import { MemoryError } from "./errors.js";
import type { CallOptions } from "./options.js";

export interface WatchOptions extends CallOptions {
  /** The id of the last turn that you have. Without it, the watch starts with the session's first. */
  readonly after?: string;
  /** Called when a rewind has removed `fromTurnId` and all after it. Of several that pass unseen, it gets the last. */
  readonly onRewind?: (rewind: Rewind) => void;
}

type Turns = AsyncGenerator<Turn, void>;

class Reader {
  private readonly seen = new Set<string>();
  private newest?: string;
  /** What the session's `turnCount` is, if no turn has been missed. */
  private count?: number;
  /** Undefined until the session has been read. */
  private lastRewind?: Rewind | null;
  /** A rewind and an edit can leave the count as it was, so it proves nothing until the next whole read. */
  private wasRewound = false;
  /** The session as it was first read. Once that has expired, another customer's can take its id. */
  private watched?: Session;
  /** A guest's chat must not see what a customer who signs in goes on to say. */
  private readonly isGuests: boolean;

  constructor(
    private readonly transport: Transport,
    private readonly sessionId: string,
    private readonly options: WatchOptions,
    chatsSession: Session | undefined,
  ) {
    this.watched = chatsSession;
    this.isGuests = chatsSession?.customerId === null;
    this.newest = options.after;
  }

  /** Reads the whole session if its count is off, because a late turn can be anywhere in it. */
  async *check(isInDoubt = false): Turns {
    const { turnCount } = await this.readSession();
    if (turnCount === this.count && !isInDoubt && !this.wasRewound) return;
    this.wasRewound = false;
    yield* this.read(this.options.after);
    this.count = turnCount;
  }

  async *follow(event: Partial<TurnEvent> | null): Turns {
    const id = event?.turn?.id;
    const hasGrown = (): boolean => (event?.turnCount ?? Infinity) > (this.count ?? 0);
    // News that does not raise the count points to a rewind, which is told before the turns that follow it.
    if (this.isMissing(id) && !hasGrown()) await this.readSession();
    if (this.isMissing(id)) yield* this.read(this.newest);
    if (this.isMissing(id) || hasGrown() || this.wasRewound) {
      yield* this.check(id !== undefined && this.isMissing(id));
    }
  }

  private async readSession(): Promise<Session> {
    const session = await this.transport.call("session", { sessionId: this.sessionId }, this.options.signal);
    this.watched ??= session;
    if (session.createdAt !== this.watched.createdAt) throw new MemoryError(SESSION_EXPIRED);
    if (this.isGuests && session.customerId) throw new MemoryError(ANOTHER_CUSTOMERS_SESSION);
    this.noteRewind(session.lastRewind);
    return session;
  }

  private noteRewind(rewind: Rewind | null): void {
    const known = this.lastRewind;
    this.lastRewind = rewind;
    if (!rewind || known === undefined || known?.rewoundAt === rewind.rewoundAt) return;
    this.wasRewound = true;
    this.options.onRewind?.(rewind);
  }

  /** By this machine's clock or by the turn's date, since either can be behind. */
  private isPastExpiry({ createdAt }: Turn): boolean {
    return !this.watched || Math.max(Date.now(), Date.parse(createdAt)) >= Date.parse(this.watched.expiresAt);
  }

  private isMissing(id: string | undefined): boolean {
    return !id || (!this.seen.has(id) && id > (this.options.after ?? ""));
  }

  private async *read(after: string | undefined): Turns {
    const args = { sessionId: this.sessionId, after, consistent: true, limit: MAX_PAGE_SIZE };
    let nextToken: string | null = null;
    do {
      const page: TurnPage = await this.transport.call("turns", { ...args, nextToken }, this.options.signal);
      const unseen = page.items.filter(({ id }) => !this.seen.has(id));
      // After the page, so that a session that passes the check was the same one when the page was read.
      if (unseen.some((turn) => this.isGuests || this.isPastExpiry(turn))) await this.readSession();
      for (const turn of unseen) {
        this.seen.add(turn.id);
        this.count = (this.count ?? 0) + 1;
        if (turn.id > (this.newest ?? "")) this.newest = turn.id;
        yield turn;
      }
      nextToken = page.nextToken;
    } while (nextToken);
  }
}

/** `chatsSession` is the session as a chat has just found it to be its own. */
export function watch(
  transport: Transport,
  sessionId: string,
  options: WatchOptions,
  chatsSession?: Session,
): Turns {
  const reader = new Reader(transport, sessionId, options, chatsSession);
  return reconnecting(async function* (connected) {
    for await (const event of listen(transport, { field: "onTurn", args: { sessionId } }, options.signal)) {
      if (event === SUBSCRIBED || event === STILL_CONNECTED) yield* reader.check(event === SUBSCRIBED);
      else yield* reader.follow(event as TurnEvent | null);
      connected();
    }
  }, options.signal);
}
