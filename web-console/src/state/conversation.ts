import type { Session } from "../../../model/api.js";
import { sessionSource } from "../api/sessions.js";
import { Attaching } from "./attaching.js";
import {
  BLANK_DRAFT,
  EMPTY_BOX,
  hasWords,
  isForEarlierSession,
  type Box,
  type Draft,
  type Words,
} from "./draft-storage.js";
import type { Drafts } from "./drafts.js";
import { LiveNotes } from "./live-notes.js";
import { LiveSession } from "./live-session.js";
import { NoteOutbox } from "./note-outbox.js";
import { Outbox } from "./outbox.js";
import { partingOf, type Parting } from "./parting.js";
import { Glimpses, loadUnread, messagesAfter } from "./reading.js";
import { Store } from "./store.js";

export interface ConversationState extends Words, Pick<Draft, "readThrough" | "addressee" | "seenTransfer"> {
  /** The one on show. */
  readonly box: Box;
  /** The agent can write already, and the replies wait for the claim. */
  readonly isClaiming: boolean;
  /** That box should take the focus as soon as it can. */
  readonly wantsFocus: boolean;
}

/** An agent's side of a session: the drafts, the replies and notes not yet stored, and what has been read. */
export class Conversation extends Store<ConversationState> {
  readonly live: LiveSession;
  readonly outbox: Outbox;
  readonly attaching: Attaching;
  readonly notes: LiveNotes;
  readonly noteOutbox: NoteOutbox;
  private readonly stopMirroring: () => void;
  private readonly glimpses = new Glimpses();
  private mirrored?: Draft;
  private hasSeenExpiry = false;

  /** `onWordsErased` is called when the session is gone, and has taken unsent text with it. */
  constructor(
    readonly sessionId: string,
    private readonly drafts: Drafts,
    private readonly onWordsErased: () => void,
  ) {
    const stored = drafts.of(sessionId) ?? BLANK_DRAFT;
    const box = hasWords(stored, "note") ? "note" : "reply";
    super({ ...stored, box, isClaiming: false, wantsFocus: false });
    this.notes = new LiveNotes(sessionId);
    this.live = new LiveSession(sessionSource(sessionId), this.notes);
    this.attaching = new Attaching(this, drafts);
    this.noteOutbox = new NoteOutbox(sessionId, drafts, this.notes);
    this.outbox = new Outbox(sessionId, drafts, this.live, () => this.claimedAt);
    this.live.subscribe(() => this.reconcile());
    this.stopMirroring = drafts.subscribe(() => this.mirror());
    void this.refresh();
  }

  get isHeld(): boolean {
    return this.claimedAt !== undefined;
  }

  get parting(): Parting | undefined {
    const parting = partingOf(this.live.state, this.drafts.agentId);
    const isClaimable = parting?.cause === "waiting" || parting?.cause === "taken";
    return this.state.isClaiming && isClaimable ? undefined : parting;
  }

  get unreadCount(): number {
    return messagesAfter(this.live, this.state.readThrough).length;
  }

  /** As `readThrough`, but without the turns that have been on the screen too briefly to be read. */
  get surelyReadThrough(): string {
    return this.glimpses.before(this.live) ?? this.state.readThrough;
  }

  get unseenTransferBy(): string | undefined {
    const isUnseen = this.isHeld && this.state.seenTransfer !== this.claimedAt;
    return (isUnseen ? this.live.state.overview?.session.handoff?.transferredBy : undefined) ?? undefined;
  }

  /** Reads the session, and sends any replies and notes that an outage held up. */
  async refresh(): Promise<void> {
    await this.live.check();
    if (!this.live.state.overview || this.live.state.error) return;
    this.outbox.flush();
    this.noteOutbox.flush();
    await this.notes.read();
  }

  /** Opens the reply box at once, so that what is typed during a slow claim has somewhere to go. */
  async whileClaiming(claim: () => Promise<void>): Promise<void> {
    const earlier = new Set(this.state.unsent.map(({ responseId }) => responseId));
    this.set({ isClaiming: true, box: "reply", wantsFocus: true });
    try {
      await claim();
    } finally {
      await this.live.check();
      if (this.isHeld) this.outbox.retry(({ responseId }) => !earlier.has(responseId));
      this.set({ isClaiming: false, wantsFocus: this.isHeld && this.state.wantsFocus });
    }
  }

  wantFocus(wantsFocus: boolean): void {
    this.set({ wantsFocus });
  }

  writeIn(box: Box): void {
    // A wish for a box that is not there would take the focus later, from whatever has it then.
    this.set({ box, wantsFocus: box === "note" ? !this.live.state.ending : this.isHeld });
  }

  markTransferSeen(): void {
    const change = { seenTransfer: this.claimedAt, addressee: this.state.addressee };
    if (this.unseenTransferBy) this.drafts.update(this.sessionId, change);
  }

  markRead(): void {
    const readThrough = this.live.state.transcript?.turns.at(-1)?.id;
    if (!readThrough || this.unreadCount === 0) return;
    this.glimpses.add(this.state.readThrough);
    this.set({ readThrough });
    if (this.isHeld) this.drafts.update(this.sessionId, { readThrough, addressee: this.state.addressee });
  }

  edit(change: Partial<Words>): void {
    this.drafts.edit(this.sessionId, { ...change, addressee: this.state.addressee });
  }

  /** Without `box`, both. The agent can undo it for a while. */
  discard(box?: Box): void {
    const emptied = box ? EMPTY_BOX[box] : { ...EMPTY_BOX.reply, ...EMPTY_BOX.note };
    const spared = box && EMPTY_BOX[box === "note" ? "reply" : "note"];
    this.drafts.discards.hold(this.sessionId, { ...this.state, ...spared });
    if (box && (this.isHeld || hasWords({ ...this.state, ...emptied }))) this.edit(emptied);
    else this.forget();
  }

  close(): void {
    this.stopMirroring();
    this.live.close();
  }

  private forget(): void {
    this.drafts.drop(this.sessionId);
  }

  private get claimedAt(): string | undefined {
    const handoff = this.live.state.overview?.session.handoff;
    const isHeld = handoff?.status === "CLAIMED" && handoff.agentId === this.drafts.agentId;
    return isHeld ? (handoff.claimedAt ?? undefined) : undefined;
  }

  private mirror(): void {
    const stored = this.drafts.of(this.sessionId) ?? BLANK_DRAFT;
    if (stored === this.mirrored) return;
    this.mirrored = stored;
    const { addressee, readThrough } = this.state;
    this.set({
      ...stored,
      addressee,
      readThrough: stored.readThrough > readThrough ? stored.readThrough : readThrough,
    });
  }

  private reconcile(): void {
    const { ending, outcome, overview, transcript } = this.live.state;
    if (overview && this.isBackAfterExpiry(overview.session)) this.set({ addressee: undefined });
    this.hasSeenExpiry = !overview && (this.hasSeenExpiry || ending === "expired" || outcome === "EXPIRED");
    if (ending === "erased" || (overview && isForEarlierSession(this.state.addressee, overview.session))) {
      if (hasWords(this.state)) this.onWordsErased();
      this.set({ addressee: undefined });
      this.forget();
    }
    if (overview || ending === "erased")
      this.drafts.discards.forgetUnlessFor(this.sessionId, overview?.session);
    if (overview) this.addressTo(overview.session);
    this.outbox.reconcile(transcript?.turns ?? []);
    if (this.parting && !hasWords(this.state)) this.forget();
    if (this.isHeld) loadUnread(this.live, this.state.readThrough);
  }

  /** Then the words are still for this customer. An earlier session whose end went unseen may have been erased. */
  private isBackAfterExpiry({ customerId }: Session): boolean {
    return this.hasSeenExpiry && customerId !== null && customerId === this.state.addressee?.customerId;
  }

  private addressTo({ customerId, createdAt }: Session): void {
    if (this.state.addressee?.customerId === customerId) return;
    const addressee = { customerId, sessionCreatedAt: createdAt };
    this.set({ addressee });
    if (this.drafts.of(this.sessionId)) this.drafts.update(this.sessionId, { addressee });
  }
}
