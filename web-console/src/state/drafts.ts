import { Discards } from "./discards.js";
import { DraftFiles } from "./draft-files.js";
import {
  BLANK_DRAFT,
  draftKeyOf,
  filesIn,
  hasWords,
  readDraft,
  removeDraft,
  storedDraftKeys,
  writeDraft,
  type Draft,
  type DraftKey,
} from "./draft-storage.js";
import { Store } from "./store.js";

/** One agent's drafts, the same in all their tabs. Where storage is full or forbidden, they last until a reload. */
export class Drafts extends Store<{ bySession: ReadonlyMap<string, Draft> }> {
  readonly files: DraftFiles;
  readonly discards = new Discards(this);
  private isDestroyed = false;

  constructor(readonly agentId: string) {
    super({ bySession: new Map() });
    this.files = new DraftFiles(agentId, () => [...this.state.bySession.values()]);
    for (const key of storedDraftKeys()) this.sync(key);
    addEventListener("storage", ({ key: name }) => {
      const key = draftKeyOf(name ?? "");
      if (key) this.sync(key);
    });
  }

  of(sessionId: string): Draft | undefined {
    return this.state.bySession.get(sessionId);
  }

  sessionsWithWords(): string[] {
    return [...this.state.bySession].filter(([, draft]) => hasWords(draft)).map(([sessionId]) => sessionId);
  }

  /** For what the agent did: typing, sending or discarding. */
  edit(sessionId: string, change: Partial<Draft>): void {
    const editedAt = Math.max(Date.now(), (this.of(sessionId)?.editedAt ?? 0) + 1);
    this.update(sessionId, { ...change, editedAt });
  }

  /** For what the console noticed, which any tab can notice again. */
  update(sessionId: string, change: Partial<Draft>): void {
    if (this.isDestroyed) return;
    const draft = { ...BLANK_DRAFT, ...this.of(sessionId), ...change };
    writeDraft({ agentId: this.agentId, sessionId }, draft);
    this.keep(sessionId, draft);
  }

  drop(sessionId: string): void {
    if (!this.of(sessionId)) return;
    removeDraft({ agentId: this.agentId, sessionId });
    this.keep(sessionId, undefined);
  }

  /** Drops every draft, and takes no more: a reply may still be in flight. */
  destroy(): void {
    this.isDestroyed = true;
    this.discards.forget();
    this.files.destroy();
    for (const key of storedDraftKeys()) if (key.agentId === this.agentId) removeDraft(key);
    this.set({ bySession: new Map() });
  }

  /** Takes in a change that was made straight to storage, as by another tab. */
  sync(key: DraftKey): void {
    if (key.agentId !== this.agentId || this.isDestroyed) return;
    const [stored, own] = [readDraft(key), this.of(key.sessionId)];
    // Another tab can mark a turn read just as this one takes a keystroke, and so store the older text.
    if (stored && own && stored.editedAt < own.editedAt) writeDraft(key, own);
    else this.keep(key.sessionId, stored);
  }

  private keep(sessionId: string, draft: Draft | undefined): void {
    const fileCount = (): number => filesIn(this.of(sessionId) ?? BLANK_DRAFT).length;
    const filesBefore = fileCount();
    const bySession = new Map(this.state.bySession);
    if (draft) bySession.set(sessionId, draft);
    else bySession.delete(sessionId);
    this.set({ bySession });
    if (fileCount() < filesBefore) this.files.sweep();
  }
}
