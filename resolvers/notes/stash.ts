import type { NoteItem } from "../../model/items.js";
import type { WithSessionId } from "../sessions/stash.js";

export interface NoteRef extends WithSessionId {
  readonly noteId: string;
}

export interface NewNote extends NoteRef {
  /** Undefined when `restoreNote` restores a redacted note. */
  readonly text: string | undefined;
  readonly authorId: string;
  readonly authorName: string;
  /** Only `restoreNote` gives a time. */
  readonly createdAt: number | undefined;
}

export interface WithNotes {
  readonly notes: NoteItem[];
}

export interface WithNote {
  readonly note: NoteItem;
}
