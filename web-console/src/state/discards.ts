import type { Session } from "../../../model/api.js";
import {
  BLANK_DRAFT,
  filesIn,
  hasWords,
  isForEarlierSession,
  type Addressee,
  type Words,
} from "./draft-storage.js";
import type { Drafts } from "./drafts.js";
import { Store } from "./store.js";

const UNDO_MS = 30_000;

interface Discard {
  readonly sessionId: string;
  readonly addressee: Addressee | undefined;
  readonly words: Words;
  readonly bytes: ReadonlyMap<string, Promise<Blob | undefined>>;
}

const joined = (...texts: string[]): string => texts.filter((text) => text.trim() !== "").join("\n\n");

/** Puts discarded words beside those written since. Nothing that comes back is sent or saved unasked. */
export function restored(discarded: Words, since: Words): Words {
  const notes = discarded.unsavedNotes.map(({ text }) => text);
  const files = discarded.files.filter(({ id }) => !since.files.some((file) => file.id === id));
  return {
    draft: joined(discarded.draft, since.draft),
    files: [...files, ...since.files],
    unsent: [...since.unsent, ...discarded.unsent.map((reply) => ({ ...reply, claimedAt: undefined }))],
    noteDraft: joined(...notes, discarded.noteDraft, since.noteDraft),
    unsavedNotes: since.unsavedNotes,
  };
}

/** What the agent has just discarded. It is held for a while, in this tab's memory alone, so that it can be undone. */
export class Discards extends Store<{ held: readonly Discard[] }> {
  constructor(private readonly drafts: Drafts) {
    super({ held: [] });
  }

  /** Call it before the words leave their draft, which deletes their files' bytes. */
  hold(sessionId: string, some: Partial<Words>): void {
    const words = { ...BLANK_DRAFT, ...some };
    if (!hasWords(words)) return;
    const read = (id: string): Promise<Blob | undefined> => this.drafts.files.read(id).catch(() => undefined);
    const bytes = new Map(filesIn(words).map(({ id }) => [id, read(id)]));
    const discard = { sessionId, addressee: this.drafts.of(sessionId)?.addressee, words, bytes };
    this.set({ held: [...this.state.held, discard] });
    setTimeout(() => this.drop((each) => each === discard), UNDO_MS);
  }

  /** Brings back the latest. */
  undo(): void {
    const discard = this.state.held.at(-1);
    if (!discard) return;
    const { sessionId, addressee, words, bytes } = discard;
    this.drop((each) => each === discard);
    this.drafts.edit(sessionId, { ...restored(words, this.drafts.of(sessionId) ?? BLANK_DRAFT), addressee });
    for (const [id, read] of bytes) void read.then((blob) => blob && this.drafts.files.keep(id, blob));
  }

  forget(): void {
    this.drop(() => true);
  }

  /** For an id whose session was erased, which leaves no `session`, or may have been replaced. */
  forgetUnlessFor(sessionId: string, session: Session | undefined): void {
    this.drop(
      (each) => each.sessionId === sessionId && (!session || isForEarlierSession(each.addressee, session)),
    );
  }

  private drop(isChosen: (discard: Discard) => boolean): void {
    const { held } = this.state;
    if (held.some(isChosen)) this.set({ held: held.filter((each) => !isChosen(each)) });
  }
}
