import { digits } from "../../../model/digits.js";
import { type Failure, invalidInput } from "../../../model/errors.js";
import { ITEM_VERSION, type Key, type NoteItem } from "../../../model/items.js";
import { noteKey } from "../../../model/keys.js";
import { MAX_NOTES_PER_SESSION } from "../../../model/limits.js";
import { itemTtl } from "../../../model/session.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import type { PutItem } from "../../shared/dynamodb.js";
import { allOf } from "../../shared/expressions.js";
import { conditionHeld, fail } from "../../shared/fail.js";
import { now, toAttributes } from "../../shared/values.js";
import type { NewNote, WithNote, WithNotes } from "../stash.js";

type Ctx = Step<NewNote & WithMeta & WithNotes, WithNote, NoteItem>;

const ANOTHER_NOTE: Failure = {
  type: "ResponseIdConflict",
  message: "This noteId names another note, which stays. Give each note an id of its own.",
};

/** A time after every turn and note that the author could have read, whatever the clocks say. */
function timeAfterAll(stash: WithMeta & WithNotes): number {
  return stash.notes.reduce(
    (time, earlier) => Math.max(time, earlier.created_at + 1),
    Math.max(now(), (stash.meta.last_turn_at ?? 0) + 1),
  );
}

export function request(ctx: Ctx): PutItem {
  const stash = ctx.stash;
  const meta = stash.meta;
  const stored = stash.notes.find((note) => note.note_id === stash.noteId);
  if (stored) {
    const hasOtherText = !!stored.note_text && !!stash.text && stored.note_text !== stash.text;
    if (stored.author_id !== stash.authorId || hasOtherText) fail(ANOTHER_NOTE);
    skip(ctx, { note: stored });
  }
  if (stash.notes.length >= MAX_NOTES_PER_SESSION) {
    const demand = `names a session with ${digits(MAX_NOTES_PER_SESSION)} notes, which is the limit`;
    fail({ ...invalidInput("sessionId", demand), reason: "TOO_MANY_NOTES" });
  }

  const note: Omit<NoteItem, keyof Key> = {
    v: ITEM_VERSION,
    ttl: itemTtl(meta),
    note_id: stash.noteId,
    note_text: stash.text,
    author_id: stash.authorId,
    author_name: stash.authorName,
    created_at: stash.createdAt ?? timeAfterAll(stash),
  };
  return {
    operation: "PutItem",
    key: toAttributes(noteKey(meta.session_id, meta.generation, stash.noteId)),
    attributeValues: toAttributes(note),
    condition: { ...allOf([{ text: "attribute_not_exists(pk)" }]), equalsIgnore: ["created_at"] },
  };
}

export function response(ctx: Ctx): Done {
  if (!conditionHeld(ctx)) fail(ANOTHER_NOTE);
  return give(ctx, { note: ctx.result });
}
