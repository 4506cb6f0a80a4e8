import type { HandoffOutcome, Session, Turn, TurnEvent } from "../../../model/api.js";
import { endingOf, toApiError, type ApiError, type Ending } from "../api/errors.js";
import type { Overview, SessionSource } from "../api/sessions.js";
import type { LiveNotes } from "./live-notes.js";
import { Serial } from "./serial.js";
import { Store } from "./store.js";
import { applyEvent, isBehind, readTranscript, withOlder, type Transcript } from "./transcript.js";

export interface LiveSessionState {
  readonly overview?: Overview;
  readonly transcript?: Transcript;
  /** The answers that a thumbs-down has kept past a rewind. They are read with the transcript, and go with it. */
  readonly replaced: readonly Turn[];
  /** Why the session can no longer be read. */
  readonly ending?: Ending;
  /** How the handoff closed, when that is the ending. */
  readonly outcome?: HandoffOutcome;
  /** Why the last read failed. */
  readonly error?: ApiError;
  /** Rises whenever a stored turn may have changed or gone, so that any other copy of it is read again. */
  readonly revision: number;
}

/** One session, kept up to date. */
export class LiveSession extends Store<LiveSessionState> {
  private readonly reads = new Serial();
  private stopFeed?: () => void;
  private stopNotes?: () => void;
  private isClosed = false;
  private isStale = false;
  private eventsDuringRead?: (TurnEvent | null)[];

  /** `notes` are watched for exactly as long as the turns are. */
  constructor(
    private readonly source: SessionSource,
    private readonly notes?: LiveNotes,
  ) {
    super({ replaced: [], revision: 0 });
  }

  /** Reads the session, and its turns too if any seem to be missing or removed. */
  check(): Promise<void> {
    return this.reads.coalesce("check", () => this.attempt(() => this.read()));
  }

  reread(): Promise<void> {
    this.isStale = true;
    this.revise();
    return this.check();
  }

  /** Asking again while a page is on its way loads no more than that page. */
  async loadOlder(): Promise<void> {
    const token = this.state.transcript?.olderToken;
    if (!token) return;
    await this.reads.coalesce(token, async () => {
      if (token === this.state.transcript?.olderToken) await this.attempt(() => this.readOlder(token));
    });
  }

  accept(event: TurnEvent | null): void {
    this.eventsDuringRead?.push(event);
    const { transcript } = this.state;
    if (!transcript) return;
    const { next, isStale } = applyEvent(transcript, event);
    const redacted = event?.turn?.redacted ? event.turn : undefined;
    const replaced = this.state.replaced.map((answer) => (answer.id === redacted?.id ? redacted : answer));
    this.set({ transcript: next, replaced });
    if (isStale) void this.reread();
    // Any turn can bring a new page context or summary, and a redaction takes the summary with it.
    else void this.check();
  }

  /** Closing a handoff closes the whole socket of any agent who is still subscribed to its session. */
  async whileUnsubscribed<Result>(action: () => Promise<Result>): Promise<Result> {
    try {
      return await this.reads.run(() => {
        this.unsubscribe();
        return action();
      });
    } finally {
      void this.check();
    }
  }

  close(): void {
    this.isClosed = true;
    this.unsubscribe();
  }

  private revise(): void {
    this.set({ revision: this.state.revision + 1 });
  }

  private unsubscribe(): void {
    this.stopFeed?.();
    this.stopNotes?.();
    this.stopFeed = this.stopNotes = undefined;
  }

  private async read(): Promise<void> {
    const overview = await this.source.overview();
    if (this.isClosed) return;
    const before = this.state.overview?.session;
    if (before && before.clearedAt !== overview.session.clearedAt) this.notes?.empty();
    this.set({ overview, ending: undefined });
    // Subscribing comes second, because a refusal would drop the socket that every feed shares.
    if (!this.stopFeed) {
      this.stopFeed = this.source.watch({
        onEvent: (event) => this.accept(event),
        onReady: () => void this.reread(),
        onDown: () => void this.check(),
      });
      this.stopNotes = this.notes?.watch();
    } else if (this.isStale || isBehind(this.state.transcript, overview.session)) {
      if (!this.isStale) this.revise();
      await this.readTurns(overview.session);
    }
  }

  private async readTurns(session: Session): Promise<void> {
    const events: (TurnEvent | null)[] = (this.eventsDuringRead = []);
    this.isStale = false;
    try {
      const transcript = await readTranscript(this.state.transcript, session, (token) =>
        this.source.page(token),
      );
      const replaced = session.lastRewind ? await this.source.replaced() : [];
      this.eventsDuringRead = undefined;
      this.set({ transcript, replaced });
      for (const event of events) this.accept(event);
    } catch (error) {
      this.eventsDuringRead = undefined;
      this.isStale = true;
      throw error;
    }
  }

  private async readOlder(token: string): Promise<void> {
    const page = await this.source.page(token).catch(async (error: unknown) => {
      // A clear voids the token.
      if (toApiError(error).type !== "InvalidInput") throw error;
      await this.readTurns((await this.source.overview()).session);
    });
    const { transcript } = this.state;
    if (page && transcript?.olderToken === token) this.set({ transcript: withOlder(transcript, page) });
  }

  private async attempt(read: () => Promise<void>): Promise<void> {
    if (this.isClosed) return;
    try {
      await read();
      this.set({ error: undefined });
    } catch (thrown) {
      const error = toApiError(thrown);
      const ending = endingOf(error);
      // Once the customer has started the id again, the agent is refused as if the handoff had been closed.
      if (ending === "closed" && this.state.ending === "expired") return;
      if (ending) {
        this.unsubscribe();
        this.notes?.empty();
        this.set({
          ending,
          outcome: error.outcome,
          overview: undefined,
          transcript: undefined,
          replaced: [],
          error: undefined,
        });
      } else {
        this.set({ error });
      }
    }
  }
}
