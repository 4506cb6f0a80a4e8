import { isOutage } from "../api/errors.js";
import { addNote } from "../api/team.js";
import type { UnsavedNote } from "./draft-storage.js";
import type { Drafts } from "./drafts.js";
import type { LiveNotes } from "./live-notes.js";
import { Store } from "./store.js";

interface NoteOutboxState {
  /** The id of the last note written in this tab. */
  readonly posted?: string;
  readonly isSaving: boolean;
  readonly failure?: { readonly noteId: string; readonly error: unknown };
}

/** Saves a conversation's notes in the order written. It shares nothing with replies, so that none becomes one. */
export class NoteOutbox extends Store<NoteOutboxState> {
  constructor(
    private readonly sessionId: string,
    private readonly drafts: Drafts,
    private readonly stored: LiveNotes,
  ) {
    super({ isSaving: false });
    // A note can be stored though its answer was lost.
    stored.subscribe(() => {
      for (const { noteId } of stored.state.notes) this.remove(noteId, "update");
    });
  }

  /** Why the first note is not saved, if it is stuck. */
  get failure(): NoteOutboxState["failure"] {
    const { failure } = this.state;
    return failure?.noteId === this.notes[0]?.noteId ? failure : undefined;
  }

  /** Turns the text in the note box into the last note. */
  post(text: string): void {
    const posted = { noteId: crypto.randomUUID(), text };
    this.drafts.edit(this.sessionId, { noteDraft: "", unsavedNotes: [...this.notes, posted] });
    this.set({ posted: posted.noteId });
    this.flush();
  }

  retry(): void {
    this.set({ failure: undefined });
    this.flush();
  }

  discard(noteId: string): void {
    this.drafts.discards.hold(this.sessionId, {
      unsavedNotes: this.notes.filter((note) => note.noteId === noteId),
    });
    this.remove(noteId, "edit");
  }

  /** Saves the next note, unless it was refused. */
  flush(): void {
    const [first] = this.notes;
    if (first && !this.state.isSaving && (!this.failure || isOutage(this.failure.error)))
      void this.save(first);
  }

  private get notes(): readonly UnsavedNote[] {
    return this.drafts.of(this.sessionId)?.unsavedNotes ?? [];
  }

  private remove(noteId: string, how: "edit" | "update"): void {
    const unsavedNotes = this.notes.filter((note) => note.noteId !== noteId);
    if (unsavedNotes.length === this.notes.length) return;
    this.drafts[how](this.sessionId, { unsavedNotes });
    this.flush();
  }

  private async save({ noteId, text }: UnsavedNote): Promise<void> {
    this.set({ isSaving: true });
    try {
      this.stored.accept(await addNote(this.sessionId, noteId, text));
      this.set({ isSaving: false, failure: undefined });
    } catch (error) {
      this.set({ isSaving: false, failure: { noteId, error } });
    }
    if (!this.failure) this.flush();
  }
}
