import { messageOf } from "../api/errors.js";
import { reply, sessionSource } from "../api/sessions.js";
import { LiveSession } from "./live-session.js";
import type { Notebook, Notes, UnsentReply } from "./notebook.js";
import { Serial } from "./serial.js";
import { Store } from "./store.js";

export interface ConversationState extends Notes {
  /** Why each unsent reply failed, by response id. One that is not here is on its way. */
  readonly failures: Readonly<Record<string, string | undefined>>;
}

/** An agent's side of a session: the draft, the replies not yet stored, and what has been read. */
export class Conversation extends Store<ConversationState> {
  readonly live: LiveSession;
  private readonly sends = new Serial();

  constructor(
    readonly sessionId: string,
    private readonly notebook: Notebook,
  ) {
    const notes = notebook.read(sessionId);
    const interrupted = notes.unsent.map(({ responseId }) => [responseId, "The page was closed."] as const);
    super({ ...notes, failures: Object.fromEntries(interrupted) });
    this.live = new LiveSession(sessionSource(sessionId));
    this.live.subscribe(() => this.reconcile());
    void this.live.check();
  }

  /** The customer's turns since the agent last looked, or else since the claim. */
  get unreadCount(): number {
    const { transcript, overview } = this.live.state;
    const claimedAt = overview?.session.handoff?.claimedAt ?? "";
    const unread = transcript?.turns.filter(
      ({ id, role, createdAt }) => role === "USER" && id > this.state.readThrough && createdAt > claimedAt,
    );
    return unread?.length ?? 0;
  }

  markRead(): void {
    const { transcript, overview } = this.live.state;
    const readThrough = transcript?.turns.at(-1)?.id;
    if (!readThrough || this.unreadCount === 0) return;
    if (overview?.session.handoff?.agentId === this.notebook.agentId) this.note({ readThrough });
    else this.set({ readThrough });
  }

  setDraft(draft: string): void {
    this.note({ draft });
  }

  sendDraft(): void {
    const unsent = { responseId: crypto.randomUUID(), content: this.state.draft.trim() };
    this.note({ draft: "", unsent: [...this.state.unsent, unsent] });
    this.send(unsent);
  }

  send({ responseId, content }: UnsentReply): void {
    this.setFailure(responseId, undefined);
    void this.sends.run(async () => {
      try {
        this.live.accept(await reply(this.sessionId, responseId, content));
        this.discard(responseId);
      } catch (error) {
        this.setFailure(responseId, messageOf(error));
        void this.live.check();
      }
    });
  }

  discard(responseId: string): void {
    const unsent = this.state.unsent.filter((other) => other.responseId !== responseId);
    if (unsent.length < this.state.unsent.length) this.note({ unsent });
  }

  forget(): void {
    this.notebook.drop(this.sessionId);
    this.set({ draft: "", unsent: [] });
  }

  private reconcile(): void {
    const { ending, overview, transcript } = this.live.state;
    if (ending || overview?.session.status === "BOT") this.forget();
    // A reply can be stored though its answer was lost.
    for (const { responseId } of this.state.unsent) {
      if (transcript?.turns.some((turn) => turn.responseId === responseId)) this.discard(responseId);
    }
  }

  private setFailure(responseId: string, failure: string | undefined): void {
    this.set({ failures: { ...this.state.failures, [responseId]: failure } });
  }

  private note(change: Partial<Notes>): void {
    this.notebook.update(this.sessionId, change);
    this.set(change);
  }
}
