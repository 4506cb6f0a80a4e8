import type { NoteItem } from "../../model/items.js";
import type { WithSessionId } from "../sessions/stash.js";

export interface NoteRef extends WithSessionId {
  readonly noteId: string;
}

export interface NewNote extends NoteRef {
  /** Undefined for one that is restored as redacted. */
  readonly text: string | undefined;
  readonly authorId: string;
  readonly authorName: string;
  /** Only a restored one has its time already. */
  readonly createdAt: number | undefined;
}

export interface WithNotes {
  readonly notes: NoteItem[];
}

export interface WithNote {
  readonly note: NoteItem;
}
