import type { Handoff, HandoffOutcome } from "../../../model/api.js";
import type { CannedReply } from "../../../model/console.js";
import { endingOf, toApiError } from "../api/errors.js";
import { claimHandoff, releaseHandoff, transferHandoff } from "../api/handoffs.js";
import type { Agent } from "./agent.js";
import { Alerts, type News } from "./alerts.js";
import { attentionTo, type Attention } from "./attention.js";
import { Conversation } from "./conversation.js";
import { sweepDrafts } from "./draft-sweep.js";
import { Drafts } from "./drafts.js";
import { isSameWords, settled } from "./letting-go.js";
import { watchMessages, watchQueue } from "./news.js";
import { Presence } from "./presence.js";
import { Queue } from "./queue.js";
import type { Place } from "./reading.js";
import { openSession, routedSession } from "./route.js";
import { Store } from "./store.js";

export interface DeskState {
  readonly open?: Conversation;
  /** The handoff that this agent released or transferred a moment ago. */
  readonly released?: Handoff;
  readonly attention: readonly Attention[];
  /** Unsent text went with its session, and the agent has not yet dismissed the news. */
  readonly wereWordsErased: boolean;
}

/** Expiry, erasure and a new summary publish no event. */
const POLL_MS = 15_000;
const RELEASE_SHOWN_MS = 4000;

/** All that one agent has in view: the queue, and the conversations that are open, held or have unsent text. */
export class Desk extends Store<DeskState> {
  readonly queue = new Queue((sessionId) => this.check(sessionId));
  readonly drafts: Drafts;
  readonly presence: Presence;
  readonly alerts: Alerts;
  /** By session id, where the agent was in each transcript that they left short of its end. */
  readonly places = new Map<string, Place | undefined>();
  private readonly followed = new Map<string, Conversation>();
  private readonly running = new AbortController();

  constructor(
    readonly agent: Agent,
    readonly cannedReplies: readonly CannedReply[],
  ) {
    super({ attention: [], wereWordsErased: false });
    this.drafts = new Drafts(agent.id);
    this.presence = new Presence(agent.id);
    this.alerts = new Alerts(agent.id, openSession);
  }

  start(): void {
    const { signal } = this.running;
    for (const store of [this.queue, this.drafts]) store.subscribe(() => this.follow());
    addEventListener("hashchange", () => this.follow(), { signal });
    addEventListener("online", () => this.refresh(), { signal });
    const poll = setInterval(() => this.refresh(), POLL_MS);
    const stopFeed = this.queue.start();
    signal.addEventListener("abort", () => {
      clearInterval(poll);
      stopFeed();
    });
    this.presence.start(signal);
    watchQueue(this.queue, this.agent.id, (news) => this.tell(news));
    this.follow();
    void this.queue.read();
    this.sweep();
  }

  /** For signing out: no message text stays in the browser. */
  clear(): void {
    this.running.abort();
    this.presence.signOut();
    for (const conversation of this.followed.values()) conversation.close();
    this.drafts.destroy();
  }

  holds(handoff: Handoff | null | undefined): boolean {
    return handoff?.status === "CLAIMED" && handoff.agentId === this.agent.id;
  }

  /** Just after a reload, a conversation can be read before the queue is. */
  get held(): Handoff[] {
    const known =
      this.queue.state.handoffs ??
      [...this.followed.values()].flatMap(({ live }) => live.state.overview?.session.handoff ?? []);
    return known.filter((handoff) => this.holds(handoff));
  }

  /** Opens it before the next key is handled, which the address's own event does not promise. */
  open(sessionId: string): void {
    openSession(sessionId);
    this.follow();
  }

  conversation(sessionId: string): Conversation | undefined {
    return this.followed.get(sessionId);
  }

  refresh(): void {
    void this.queue.read();
    this.check();
    this.sweep();
  }

  claim(conversation: Conversation): Promise<void> {
    return conversation.whileClaiming(async () =>
      this.queue.accept(await claimHandoff(conversation.sessionId)),
    );
  }

  /** Discards the drafts, so ask the agent first if there are any. */
  async release(conversation: Conversation, handoff: Handoff, outcome: HandoffOutcome): Promise<void> {
    const before = settled(conversation);
    const released = await conversation.live.whileUnsubscribed(() => releaseHandoff(handoff, outcome));
    // What was typed while the request was on its way is kept.
    if (isSameWords(conversation.state, before)) conversation.discard();
    this.leave(conversation, released);
  }

  /** The drafts stay with this agent. */
  async transfer(conversation: Conversation, handoff: Handoff, agentId: string): Promise<void> {
    settled(conversation);
    this.leave(conversation, await transferHandoff(handoff, agentId));
  }

  /** For signing out. A claim that has ended meanwhile needs nothing. */
  async requeueAll(): Promise<void> {
    const requeue = async (handoff: Handoff): Promise<void> => {
      try {
        this.queue.accept(await releaseHandoff(handoff, "REQUEUE"));
      } catch (error) {
        const failure = toApiError(error);
        if (failure.type !== "HandoffConflict" && !endingOf(failure)) throw failure;
      }
    };
    await Promise.all(this.held.map(requeue));
  }

  dismissErasedWords(): void {
    this.set({ wereWordsErased: false });
  }

  private leave(conversation: Conversation, released: Handoff): void {
    this.queue.accept(released);
    this.set({ released });
    setTimeout(() => {
      if (this.state.released === released) this.set({ released: undefined });
    }, RELEASE_SHOWN_MS);
    if (this.state.open === conversation) openSession(undefined);
  }

  private tell(news: News): void {
    const isInView = news.kind === "message" && news.sessionId === routedSession() && document.hasFocus();
    const isForOthers = news.kind === "waiting" && !this.presence.state.isAvailable;
    if (!isInView && !isForOthers && !this.running.signal.aborted) this.alerts.tell(news);
  }

  private check(only?: string): void {
    for (const [sessionId, conversation] of this.followed) {
      if (sessionId === (only ?? sessionId)) void conversation.refresh();
    }
  }

  private sweep(): void {
    void sweepDrafts(this.drafts, (sessionId) => this.followed.has(sessionId));
  }

  private follow(): void {
    if (this.running.signal.aborted) return;
    const openId = routedSession();
    const wanted = new Set([
      ...this.held.map(({ sessionId }) => sessionId),
      ...this.drafts.sessionsWithWords(),
    ]);
    if (openId) wanted.add(openId);
    for (const [sessionId, conversation] of this.followed) {
      if (wanted.has(sessionId)) continue;
      conversation.close();
      this.followed.delete(sessionId);
      if (this.drafts.of(sessionId)) this.sweep();
    }
    for (const sessionId of wanted) {
      if (this.followed.has(sessionId)) continue;
      const added = new Conversation(sessionId, this.drafts, () => this.set({ wereWordsErased: true }));
      for (const store of [added, added.live, added.outbox, added.noteOutbox])
        store.subscribe(() => this.review());
      watchMessages(added, (news) => this.tell(news));
      this.followed.set(sessionId, added);
    }
    const open = this.followed.get(openId ?? "");
    if (open !== this.state.open) this.set({ open });
    this.review();
  }

  private review(): void {
    const attention = [...this.followed.values()].flatMap((conversation) => attentionTo(conversation) ?? []);
    if (JSON.stringify(attention) !== JSON.stringify(this.state.attention)) this.set({ attention });
  }
}
