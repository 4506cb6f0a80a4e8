import type { MutationRestoreNoteArgs, Note } from "../../model/api.js";
import { noteTextRules } from "../../model/notes.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { checkId, checkTime, enforce } from "../shared/input.js";
import { toNote } from "../shared/views.js";
import type { NewNote, WithNote } from "./stash.js";

export function request(ctx: Opening<MutationRestoreNoteArgs, NewNote>): Done {
  const input = ctx.args.input;
  enforce(noteTextRules(input.text));
  return give(ctx, {
    sessionId: checkId("sessionId", input.sessionId),
    noteId: checkId("noteId", input.noteId),
    text: input.text ?? undefined,
    authorId: checkId("authorId", input.authorId),
    authorName: checkId("authorName", input.authorName),
    createdAt: checkTime("createdAt", input.createdAt),
  });
}

export function response(ctx: Closing<WithNote>): Note {
  return toNote(ctx.stash.note);
}
