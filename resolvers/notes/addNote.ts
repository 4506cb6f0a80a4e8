import type { MutationAddNoteArgs, Note } from "../../model/api.js";
import { noteTextRules } from "../../model/notes.js";
import { callerOf } from "../shared/caller.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { checkId, enforce, requireSessionIdSelected } from "../shared/input.js";
import { toNote } from "../shared/views.js";
import type { NewNote, WithNote } from "./stash.js";

export function request(ctx: Opening<MutationAddNoteArgs, NewNote>): Done {
  const args = ctx.args;
  requireSessionIdSelected(ctx);
  enforce(noteTextRules(args.text));
  const author = callerOf(ctx);
  return give(ctx, {
    sessionId: checkId("sessionId", args.sessionId),
    noteId: checkId("noteId", args.noteId),
    text: args.text,
    authorId: author.id,
    authorName: author.name,
    createdAt: undefined,
  });
}

export function response(ctx: Closing<WithNote>): Note {
  return toNote(ctx.stash.note);
}
