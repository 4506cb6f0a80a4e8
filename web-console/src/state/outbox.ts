import type { Turn } from "../../../model/api.js";
import { isOutage, messageOf } from "../api/errors.js";
import { uploadFiles } from "../api/files.js";
import { reply } from "../api/sessions.js";
import type { DraftFile, UnsentReply } from "./draft-storage.js";
import type { Drafts } from "./drafts.js";
import type { LiveSession } from "./live-session.js";
import { Store } from "./store.js";

interface OutboxState {
  /** The response id of the last reply written in this tab. */
  readonly posted?: string;
  /** The response id of the reply that is on its way. */
  readonly sending?: string;
  readonly failure?: { readonly responseId: string; readonly error: unknown };
}

const FROM_BEFORE = "It is from earlier, so check that it still fits.";

/** Sends a conversation's replies in the order written. One that fails holds back those after it. */
export class Outbox extends Store<OutboxState> {
  private readonly storedIds = new Set<string>();

  constructor(
    private readonly sessionId: string,
    private readonly drafts: Drafts,
    private readonly live: LiveSession,
    /** When the agent's claim was made, while they hold one. */
    private readonly claimedAt: () => string | undefined,
  ) {
    super({});
  }

  get replies(): readonly UnsentReply[] {
    return this.drafts.of(this.sessionId)?.unsent ?? [];
  }

  /** Why the first reply is not sent, if it is stuck. */
  get obstacle(): string | undefined {
    const [first] = this.replies;
    const claimedAt = this.claimedAt();
    if (!first || !claimedAt) return undefined;
    if (first.claimedAt !== claimedAt) return FROM_BEFORE;
    const { failure } = this.state;
    return failure?.responseId === first.responseId ? messageOf(failure.error) : undefined;
  }

  /** Whether the reply has been seen in the transcript. */
  isStored(responseId: string): boolean {
    return this.storedIds.has(responseId);
  }

  /**
   * A reply can be stored though its call failed. Its event may then be unpublished, and the customer without it,
   * so it is sent again for as long as that can succeed. What ends the claim has an event of its own.
   */
  reconcile(turns: readonly Turn[]): void {
    for (const { responseId, claimedAt } of this.replies) {
      if (turns.some((turn) => turn.responseId === responseId)) this.storedIds.add(responseId);
      const canBeResent = claimedAt === this.claimedAt() && !this.isRefused(responseId);
      if (this.isStored(responseId) && !canBeResent) this.confirm(responseId);
    }
  }

  /** Turns what is in the reply box into the last reply. */
  post(content: string, files: readonly DraftFile[]): void {
    const posted = { responseId: crypto.randomUUID(), content, files, claimedAt: this.claimedAt() };
    this.drafts.edit(this.sessionId, { draft: "", files: [], unsent: [...this.replies, posted] });
    this.set({ posted: posted.responseId });
    this.flush();
  }

  /** Sends these under the present claim, whatever stopped them before. */
  retry(chosen: (reply: UnsentReply) => boolean): void {
    if (!this.replies.some(chosen)) return;
    const claimedAt = this.claimedAt();
    const unsent = this.replies.map((each) => (chosen(each) ? { ...each, claimedAt } : each));
    this.set({ failure: undefined });
    this.drafts.edit(this.sessionId, { unsent });
    this.flush();
  }

  discard(responseId: string): void {
    const unsent = this.replies.filter(
      (each) => each.responseId === responseId && !this.isStored(responseId),
    );
    this.drafts.discards.hold(this.sessionId, { unsent });
    this.drafts.edit(this.sessionId, { unsent: this.without(responseId) });
    this.flush();
  }

  /** Sends the next reply, unless it needs the agent's word first. */
  flush(): void {
    const [first] = this.replies;
    if (this.state.sending || !first?.claimedAt || first.claimedAt !== this.claimedAt()) return;
    if (!this.isRefused(first.responseId)) void this.send(first);
  }

  private isRefused(responseId: string): boolean {
    const { failure } = this.state;
    return failure?.responseId === responseId && !isOutage(failure.error);
  }

  /** Forgets a reply that needs no more sending. */
  private confirm(responseId: string): void {
    const unsent = this.without(responseId);
    if (unsent.length < this.replies.length) this.drafts.update(this.sessionId, { unsent });
    this.flush();
  }

  private async send({ responseId, content, files = [] }: UnsentReply): Promise<void> {
    this.set({ sending: responseId });
    try {
      const turn = { sessionId: this.sessionId, responseId };
      const attachments = files.length > 0 ? [...files] : undefined;
      if (attachments) await uploadFiles(turn, attachments, this.drafts.files.read);
      this.live.accept(await reply({ ...turn, content: content || undefined, attachments }));
      this.set({ sending: undefined, failure: undefined });
      this.confirm(responseId);
    } catch (error) {
      this.set({ sending: undefined, failure: { responseId, error } });
      void this.live.check();
      // Another tab may have confirmed it meanwhile.
      if (this.replies[0]?.responseId !== responseId) this.flush();
    }
  }

  private without(responseId: string): UnsentReply[] {
    return this.replies.filter((other) => other.responseId !== responseId);
  }
}
