import { digits } from "../../../model/digits.js";
import { type Failure, invalidInput } from "../../../model/errors.js";
import { ITEM_VERSION, type Key, type NoteItem } from "../../../model/items.js";
import { noteKey } from "../../../model/keys.js";
import { MAX_NOTES_PER_SESSION } from "../../../model/limits.js";
import { itemTtl } from "../../../model/session.js";
import type { WithMeta } from "../../sessions/stash.js";
import { callerOf } from "../../shared/caller.js";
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

export function request(ctx: Ctx): PutItem {
  const stash = ctx.stash;
  const meta = stash.meta;
  const caller = callerOf(ctx);
  const stored = stash.notes.find((note) => note.note_id === stash.noteId);
  if (stored) {
    if (stored.author_id !== caller.id || (stored.note_text ?? stash.text) !== stash.text) fail(ANOTHER_NOTE);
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
    author_id: caller.id,
    author_name: caller.name,
    // After everything that its author could have read, whatever the clocks say.
    created_at: stash.notes.reduce(
      (time, earlier) => Math.max(time, earlier.created_at + 1),
      Math.max(now(), (meta.last_turn_at ?? 0) + 1),
    ),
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
